// The only way that anything reaches the screen. A string is always text, never markup.

/**
 * @typedef {Node | string | null | undefined | false} Leaf
 * @typedef {Leaf | Leaf[]} Child
 * @typedef {Record<string, string | boolean | undefined | ((event: Event) => void)>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children those that are absent or false are skipped
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function listens to the event of that name
 */
function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (typeof value === 'string') element.setAttribute(name, value);
    else if (value) element.setAttribute(name, '');
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(dress(document.createElement(tag), attributes), ...children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return fill(dress(element, attributes), ...children);
}

/**
 * What a person typed, kept from reordering the words around it.
 * @param {string | null | undefined} text
 */
export function typed(text) {
  return text ? h('bdi', {}, text) : null;
}

/**
 * A phone number, a serial or an id, which runs left to right in both languages.
 * @param {string | number | null | undefined} text
 */
export function code(text) {
  return text ? h('bdi', { dir: 'ltr', class: 'code' }, String(text)) : null;
}
