// One labelled control, with its hint and the place for its error.
import { field as fieldLabel, label, t } from '../words/words.js';
import { h } from './dom.js';
/** @import { FieldName } from '../words/words.js' */

/**
 * @typedef {Record<string, string>} Values a ticked box is "on"; a hidden field is absent
 *
 * @typedef {object} Field
 * @property {FieldName | `${FieldName}.${number}`} name
 * @property {keyof typeof INPUTS} [kind]
 * @property {string} [label] if not the name's own
 * @property {string} [hint]
 * @property {string | null} [value]
 * @property {boolean} [optional]
 * @property {boolean} [half] shares a row with its neighbour
 * @property {string} [max]
 * @property {[value: string, text: string][]} [choices]
 * @property {(values: Values) => boolean} [when]
 *
 * @typedef {ReturnType<typeof control>} Control
 */

// No number is type="number": that would make it a float and turn away Arabic digits.
const INPUTS = {
  text: { dir: 'auto' },
  code: { dir: 'ltr', spellcheck: 'false', autocapitalize: 'off' },
  phone: { dir: 'ltr', type: 'tel' },
  decimal: { dir: 'ltr', inputmode: 'decimal' },
  signed: { dir: 'ltr' },
  count: { dir: 'ltr', inputmode: 'numeric' },
  day: { type: 'date', min: '2000-01-01' },
  flag: { type: 'checkbox' },
  file: { type: 'file', accept: '.csv,.tsv,.txt' },
  password: { dir: 'ltr', type: 'password', autocomplete: 'current-password' },
  secret: { dir: 'ltr', readonly: true, class: 'secret' },
};

/**
 * @param {Parameters<typeof label>[0]} set
 * @param {string[]} words
 * @returns {[string, string][]}
 */
export function choicesOf(set, ...words) {
  return words.map((word) => [word, label(set, word)]);
}

/**
 * @param {Field} field
 * @param {string} title
 * @param {string} value
 */
function radios({ name, choices = [] }, title, value) {
  const options = choices.map(([choice, text]) => {
    const checked = choice === value;
    const input = h('input', { type: 'radio', name, value: choice, checked, required: true });
    return h('label', {}, input, text);
  });
  return [h('fieldset', {}, h('legend', {}, title), h('div', { class: 'choices' }, options))];
}

/**
 * @param {Field} field
 * @param {string} title
 * @param {string} value
 */
function box({ name, kind = 'text', optional, max }, title, value) {
  const id = `field-${name}`;
  const element = h('input', {
    id,
    name,
    max,
    autocomplete: 'off',
    required: !optional,
    'aria-describedby': `${id}-hint ${id}-error`,
    ...INPUTS[kind],
    ...(kind === 'flag' ? { checked: value === 'on' } : { value }),
  });
  if (kind === 'flag') return [h('label', { class: 'flag' }, element, title)];
  return [h('label', { for: id }, title, ' ', optional && h('small', {}, t('optional'))), element];
}

/**
 * @param {Field} field
 * @param {string} value
 */
export function control(field, value = field.value ?? '') {
  const title = field.label ?? fieldLabel(/** @type {FieldName} */ (field.name.split('.')[0]));
  const error = h('p', { id: `field-${field.name}-error`, class: 'error' });
  const element = h(
    'div',
    { class: field.half ? 'field half' : 'field' },
    (field.choices ? radios : box)(field, title, value),
    h('p', { id: `field-${field.name}-hint`, class: 'hint' }, field.hint),
    error,
  );
  const inputs = [...element.querySelectorAll('input')];
  return {
    field,
    element,
    input: inputs[0],
    read() {
      const ticks = field.choices || field.kind === 'flag';
      return inputs.find((one) => !ticks || one.checked)?.value.trim() ?? '';
    },
    /** @param {string} message empty to withdraw it */
    complain(message) {
      error.textContent = message;
      inputs[0].setAttribute('aria-invalid', String(message !== ''));
      if (message) inputs[0].focus();
    },
  };
}

/**
 * Shows the controls that apply, each judged by those before it, and returns what they hold.
 * @param {Control[]} controls
 */
export function readControls(controls) {
  /** @type {Values} */
  const values = {};
  for (const { field, element, read } of controls) {
    element.hidden = field.when?.(values) === false;
    if (!element.hidden) values[field.name] = read();
  }
  return values;
}

/**
 * Complains in the console's language, which need not be the browser's.
 * @param {Control[]} controls
 */
export function areComplete(controls) {
  for (const one of controls) one.complain('');
  const faulty = controls.find(
    ({ field, element, input, read }) =>
      !element.hidden && (!input.validity.valid || (!field.optional && read() === '')),
  );
  faulty?.complain(t(faulty.field.kind === 'day' ? 'dayInvalid' : 'fieldNeeded'));
  return !faulty;
}

/**
 * The values as the API takes them. Amounts stay the strings that were typed.
 * @param {Field[]} fields
 * @param {Values} values
 * @returns {Record<string, unknown>}
 */
export function toBody(fields, values) {
  const given = fields.filter(({ name }) => values[name]);
  return Object.fromEntries(
    given.map(({ name, kind }) => {
      const value = values[name];
      if (kind === 'flag') return [name, true];
      return [name, kind === 'count' && /^\d{1,15}$/.test(value) ? Number(value) : value];
    }),
  );
}
