// The days that a list or a report covers. They are kept in the address, and both ends count.
import { addDays, addMonths, dayText, monthSpan, thisMonth } from '../../shared/format/dates.js';
import { h } from '../../shared/ui/dom.js';
import { areComplete, control, readControls } from '../../shared/ui/fields.js';
import { button } from '../../shared/ui/widgets.js';
import { go, here } from '../frame/navigation.js';
import { t } from '../phrases.js';

/** @param {string} name */
function chosenDay(name) {
  const day = here().query.get(name) ?? '';
  return /^\d{4}-\d\d-\d\d$/.test(day) && Date.parse(day) ? day : '';
}

/** The earlier comes first, whichever box it was typed in. */
function chosenDays() {
  const [first, last] = [chosenDay('first_day'), chosenDay('last_day')];
  return last && first > last ? { first: last, last: first } : { first, last };
}

/** As the API takes it. */
export function chosenSpan() {
  const { first, last } = chosenDays();
  return { from: first, until: last && addDays(last, 1) };
}

export function spanText() {
  const { first, last } = chosenDays();
  const ends = [
    first && t('fromDay', { day: dayText(first) }),
    last && t('toDay', { day: dayText(last) }),
  ];
  return ends.filter(Boolean).join(' ') || t('allDates');
}

/** @param {string} month */
export function daysOf(month) {
  const { from, until } = monthSpan(month);
  return { first_day: from, last_day: addDays(until, -1) };
}

export function spanPicker() {
  const { path } = here();
  const controls = /** @type {const} */ (['first_day', 'last_day']).map((name) =>
    control({ name, kind: 'day', optional: true, max: '2999-12-31' }, chosenDay(name)),
  );
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (areComplete(controls)) go(path, readControls(controls));
  }
  return h(
    'form',
    { class: 'span', novalidate: true, submit },
    controls.map(({ element }) => element),
    h('button', { type: 'submit', class: 'button' }, t('show')),
    h(
      'div',
      { class: 'actions' },
      button(t('thisMonth'), () => go(path, daysOf(thisMonth())), 'small'),
      button(t('lastMonth'), () => go(path, daysOf(addMonths(thisMonth(), -1))), 'small'),
      button(t('allDates'), () => go(path), 'small'),
    ),
  );
}
