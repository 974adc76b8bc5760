// The pieces that pages are made of.
import { me } from '../api/session.js';
import { compare, grouped, magnitude } from '../format/decimal.js';
import { label, t } from '../words/words.js';
import { h, typed } from './dom.js';
/** @import { Child } from './dom.js' */

/** @typedef {[name: string, value: Child]} Fact one without a value is left out */

/** @type {Record<string, string[]>} */
const TONES = {
  good: ['paid', 'approved', 'succeeded', 'applied', 'posted', 'in_force', 'in_service'],
  warning: ['unpaid', 'partly_paid', 'pending', 'outcome_unknown', 'processing', 'scheduled'],
  danger: ['void', 'reversed', 'revoked', 'failed', 'refused'],
};

/**
 * @param {{ title: string, lead?: Child, actions?: Child }} heading
 * @param {Child[]} children
 */
export function page({ title, lead, actions }, ...children) {
  const header = h(
    'header',
    { class: 'heading' },
    h(
      'div',
      {},
      h('h1', { tabindex: '-1' }, typed(title)),
      lead && h('p', { class: 'lead' }, lead),
    ),
    actions && h('div', { class: 'actions' }, actions),
  );
  return h('div', { class: 'page' }, header, ...children);
}

/**
 * @param {{ title?: string, actions?: Child }} heading
 * @param {Child[]} children
 */
export function card({ title, actions }, ...children) {
  const tools = actions && h('div', { class: 'actions' }, actions);
  const header = title && h('header', {}, h('h2', {}, title), tools);
  return h('section', { class: 'card' }, header, ...children);
}

/** @param {Child[]} children */
export function sideBySide(...children) {
  return h('div', { class: 'side-by-side' }, ...children);
}

/**
 * @param {string} path
 * @param {Child} text
 */
export function link(path, text) {
  return h('a', { href: `#${path}` }, text);
}

/**
 * @param {string} path
 * @param {Child} text
 * @param {'' | 'primary' | 'small'} look
 */
export function linkButton(path, text, look = '') {
  return h('a', { href: `#${path}`, class: `button ${look}` }, text);
}

/**
 * @param {string} text
 * @param {(event: Event) => void} click
 * @param {'' | 'primary' | 'small'} look
 */
export function button(text, click, look = '') {
  return h('button', { type: 'button', class: `button ${look}`, click }, text);
}

/** @param {Child[]} children */
export function rowActions(...children) {
  const element = h('div', { class: 'actions' }, ...children);
  return element.hasChildNodes() && element;
}

/**
 * @param {'info' | 'good' | 'warning' | 'danger'} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
  const role = tone === 'danger' ? 'alert' : 'status';
  return h('div', { class: `notice ${tone}`, role }, ...children);
}

/**
 * @param {string} advice
 * @param {Child} [action]
 */
export function empty(advice, action) {
  return h('div', { class: 'empty' }, h('p', {}, advice), action);
}

export function loading() {
  return h('p', { class: 'loading', role: 'status' }, t('loading'));
}

/** @param {string} state */
export function badge(state) {
  const tone = Object.keys(TONES).find((name) => TONES[name].includes(state)) ?? '';
  return h('span', { class: `badge ${tone}` }, label('state', state));
}

/** @param {string | null | undefined} decimal */
export function figure(decimal) {
  return decimal ? h('bdi', { dir: 'ltr', class: 'figure' }, grouped(decimal)) : null;
}

/** @param {string} amount */
export function money(amount) {
  const currency = h('small', {}, label('currency', me().station.currency));
  return h('span', { class: 'money' }, figure(amount), ' ', currency);
}

/**
 * A subscriber's balance, where credit is said in words.
 * @param {string} amount
 */
export function balance(amount) {
  if (compare(amount) >= 0) return money(amount);
  return h(
    'span',
    { class: 'credit' },
    money(magnitude(amount)),
    ' ',
    h('small', {}, t('inCredit')),
  );
}

/**
 * @param {Fact[]} list
 * @param {'facts' | 'totals' | 'sums'} look
 */
export function facts(list, look = 'facts') {
  const rows = list.map(
    ([name, value]) => value && h('div', {}, h('dt', {}, name), h('dd', {}, value)),
  );
  return h('dl', { class: look }, rows);
}

/**
 * @param {string} current
 * @param {[path: string, text: string][]} choices
 */
export function tabs(current, choices) {
  const links = choices.map(([path, text]) =>
    h('a', { href: `#${path}`, 'aria-current': path === current && 'true' }, text),
  );
  return h('div', { class: 'tabs' }, links);
}
