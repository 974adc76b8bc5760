// Days and months are the station's, wherever the browser is. A day is "2026-10-18", which the API
// reads as that midnight at the station; a month is "2026-10".
import { me } from '../api/session.js';
import { locale } from '../words/words.js';

/**
 * @param {string | number} instant
 * @param {Intl.DateTimeFormatOptions} options
 * @param {string} language
 */
function formatted(instant, options, language = locale()) {
  const format = new Intl.DateTimeFormat(language, { timeZone: me().station.timezone, ...options });
  return format.format(new Date(instant));
}

/** @param {string | number} instant */
export function dayOf(instant) {
  const year = formatted(instant, { year: 'numeric' }, 'en');
  const month = formatted(instant, { month: '2-digit' }, 'en');
  return `${year}-${month}-${formatted(instant, { day: '2-digit' }, 'en')}`;
}

export function today() {
  return dayOf(Date.now());
}

export function thisMonth() {
  return today().slice(0, 7);
}

/**
 * @param {string} day
 * @param {number} count
 */
export function addDays(day, count) {
  const date = new Date(day);
  date.setUTCDate(date.getUTCDate() + count);
  return date.toISOString().slice(0, 10);
}

/**
 * @param {string} month
 * @param {number} count
 */
export function addMonths(month, count) {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + count);
  return date.toISOString().slice(0, 7);
}

/** @param {string} month */
export function monthSpan(month) {
  return { from: `${month}-01`, until: `${addMonths(month, 1)}-01` };
}

/**
 * People name a period's last day, and the API the first moment after it.
 * @param {string} until
 */
export function lastDayBefore(until) {
  return dayOf(Date.parse(until) - 1);
}

/** @param {string} day */
export function dayText(day) {
  return formatted(day, { day: 'numeric', month: 'short', year: 'numeric', timeZone: 'UTC' });
}

/** @param {string} instant */
export function dateText(instant) {
  return dayText(dayOf(instant));
}

/** @param {string} instant */
export function timeText(instant) {
  return formatted(instant, {
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
  });
}

/** @param {string} month */
export function monthText(month) {
  return formatted(month, { month: 'long', year: 'numeric', timeZone: 'UTC' });
}

/** @param {string} month */
export function shortMonthText(month) {
  return formatted(month, { month: 'short', timeZone: 'UTC' });
}
