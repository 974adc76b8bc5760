// The frame around every page: the menu, the search box and who is signed in.
import { idIn } from '../../shared/api/ids.js';
import { me, signOut } from '../../shared/api/session.js';
import { h, typed } from '../../shared/ui/dom.js';
import { button } from '../../shared/ui/widgets.js';
import { language, switchLanguage } from '../../shared/words/words.js';
import { t } from '../phrases.js';
import { SECTIONS, homeOf } from '../routes.js';
import { icon } from './icons.js';
import { go, redraw } from './navigation.js';
/** @import { Section } from './icons.js' */

export function languageButton() {
  const element = button(t('otherLanguage'), () => {
    switchLanguage();
    redraw();
  });
  element.lang = language() === 'ar' ? 'en' : 'ar';
  return element;
}

/** @param {Section | undefined} current */
function menu(current) {
  const links = SECTIONS.map((section) =>
    h(
      'a',
      { href: `#${homeOf(section)}`, 'aria-current': section === current && 'page' },
      icon(section),
      t(section),
    ),
  );
  return h(
    'nav',
    { id: 'menu', 'aria-label': t('menu') },
    links,
    h(
      'footer',
      {},
      typed(me().member.name),
      h(
        'div',
        { class: 'actions' },
        languageButton(),
        button(t('signOut'), () => signOut()),
      ),
    ),
  );
}

/** An id is traced; anything else is looked for among the subscribers. */
function findBox() {
  const input = h('input', {
    type: 'search',
    placeholder: t('findAnything'),
    'aria-label': t('findAnything'),
  });
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (idIn(text)) go('/trace', { id: idIn(text) });
    else go('/subscribers', { q: text });
  }
  return h('form', { role: 'search', class: 'find', submit }, input);
}

/**
 * @param {Section | undefined} section
 * @param {HTMLElement} main
 */
export function shell(section, main) {
  const toggle = h(
    'button',
    {
      type: 'button',
      class: 'button toggle',
      'aria-controls': 'menu',
      'aria-expanded': 'false',
      click: () => toggle.setAttribute('aria-expanded', String(side.classList.toggle('open'))),
    },
    t('menu'),
  );
  const logo = h('img', { src: '../shared/ui/logo.svg', alt: '', width: '32', height: '32' });
  const brand = h('a', { href: '#/', class: 'brand' }, logo, typed(me().station.name));
  const side = h('aside', {}, h('header', {}, brand, toggle), menu(section));
  return h('div', { class: 'shell' }, side, h('div', { class: 'desk' }, findBox(), main));
}
