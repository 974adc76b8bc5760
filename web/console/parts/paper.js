// What the printed documents share.
import { me } from '../../shared/api/session.js';
import { dateText } from '../../shared/format/dates.js';
import { code, h, typed } from '../../shared/ui/dom.js';
import { button, link, notice } from '../../shared/ui/widgets.js';
import { field } from '../../shared/words/words.js';
import { t } from '../phrases.js';
/**
 * @import { Reversal, Subscriber } from '../../shared/api/types.js'
 * @import { Child } from '../../shared/ui/dom.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 */

/** @param {'' | 'primary' | 'small'} look */
export function printButton(look) {
  return button(t('print'), () => print(), look);
}

/**
 * @param {string} title
 * @param {string} date
 */
export function letterhead(title, date) {
  return h(
    'header',
    { class: 'letterhead' },
    h('strong', {}, typed(me().station.name)),
    h('div', {}, h('h2', {}, title), date),
  );
}

/**
 * @param {Subscriber} subscriber
 * @returns {Fact[]}
 */
export function addressee({ id, name, account_number: account }) {
  return [
    [t('subscriber'), link(`/subscribers/${id}`, typed(name))],
    [field('account_number'), code(account)],
  ];
}

/**
 * @param {'voidedOn' | 'reversedOn'} phrase
 * @param {Reversal | null} reversal
 */
export function cancellation(phrase, reversal) {
  if (!reversal) return null;
  return notice(
    'danger',
    t(phrase, { day: dateText(reversal.occurred_at), reason: reversal.reason }),
  );
}

/**
 * Its id is printed, so that any paper can be traced.
 * @param {string} id
 * @param {Child[]} children
 */
export function paper(id, ...children) {
  const footer = h('footer', {}, t('documentId'), ' ', link(`/trace?id=${id}`, code(id)));
  return h('article', { class: 'paper' }, ...children, footer);
}
