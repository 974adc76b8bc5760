// Billed against collected, a pair of bars for each month.
import { monthText, shortMonthText } from '../../shared/format/dates.js';
import { compare, grouped, percent, wholePart } from '../../shared/format/decimal.js';
import { h, svg } from '../../shared/ui/dom.js';
import { t } from '../phrases.js';

/** @typedef {{ month: string, billed: string, collected: string }} MonthTotals */

const SERIES = /** @type {const} */ (['billed', 'collected']);
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/**
 * The tallest bar leaves room above it for its figure.
 * @param {string} series
 * @param {string} amount
 * @param {string} tallest
 */
function bar(series, amount, tallest) {
  const height = percent(amount, tallest) * 0.9;
  const top = `${100 - height}%`;
  return svg(
    'svg',
    { class: series },
    svg('rect', { y: top, width: '100%', height: `${height}%`, rx: '3' }),
    compare(amount) !== 0 &&
      svg('text', { x: '50%', y: top, dy: '-5' }, SHORT.format(wholePart(amount))),
  );
}

/**
 * @param {MonthTotals[]} months
 * @param {string} chosen
 */
export function chart(months, chosen) {
  const tallest = months
    .flatMap(({ billed, collected }) => [billed, collected])
    .reduce((most, amount) => (compare(amount, most) > 0 ? amount : most));

  const pairs = months.map((totals) => {
    const { month, billed, collected } = totals;
    const description = t('monthInChart', {
      month: monthText(month),
      billed: grouped(billed),
      collected: grouped(collected),
    });
    const bars = SERIES.map((series) => bar(series, totals[series], tallest));
    return h(
      'a',
      {
        href: `#/?month=${month}`,
        title: description,
        'aria-label': description,
        'aria-current': month === chosen && 'true',
      },
      h('div', { class: 'bars' }, bars),
      shortMonthText(month),
    );
  });
  return h('div', { class: 'chart' }, pairs);
}

export function legend() {
  return SERIES.map((series) => h('span', { class: `legend ${series}` }, t(series)));
}
