// The month at a glance, and what is waiting for the manager.
import { address, get } from '../../shared/api/api.js';
import { addMonths, monthSpan, monthText, thisMonth } from '../../shared/format/dates.js';
import { compare, percent } from '../../shared/format/decimal.js';
import { h } from '../../shared/ui/dom.js';
import { figures, table } from '../../shared/ui/table.js';
import {
  card,
  empty,
  facts,
  link,
  linkButton,
  money,
  page,
  sideBySide,
} from '../../shared/ui/widgets.js';
import { subscriberColumns } from '../parts/search.js';
import { daysOf } from '../parts/span.js';
import { t } from '../phrases.js';
import { chart, legend } from './chart.js';
import { ageingCard } from './reports.js';
/**
 * @import { Cash, Listing, Subscriber, Summary } from '../../shared/api/types.js'
 * @import { Page } from '../frame/navigation.js'
 */

const MONTHS_CHARTED = 6;

/** @param {string} month */
async function totalsOf(month) {
  /** @type {Summary} */
  const summary = await get('/v1/reports/summary', monthSpan(month));
  return { month, ...summary };
}

/**
 * A list has no total, so a long one is counted as "99+".
 * @param {string} path
 * @param {Record<string, string>} query
 */
async function countOf(path, query = {}) {
  /** @type {Listing<unknown>} */
  const { items, next_cursor: more } = await get(path, { ...query, limit: '99' });
  return items.length ? `${items.length}${more ? '+' : ''}` : '';
}

async function waiting() {
  const [refusals, unknowns, devices, cash] = await Promise.all([
    countOf('/v1/review'),
    countOf('/v1/provider-payments', { state: 'outcome_unknown' }),
    countOf('/v1/devices', { state: 'pending' }),
    /** @type {Promise<Cash>} */ (get('/v1/reports/cash')),
  ]);
  const tasks = /** @type {const} */ ([
    ['/review', 'refusalsWaiting', refusals],
    ['/provider-payments', 'unknownsWaiting', unknowns],
    ['/members', 'devicesWaiting', devices],
    ['/cash', 'cashWaiting', compare(cash.cash_due) > 0 && money(cash.cash_due)],
  ])
    .filter(([, , amount]) => amount)
    .map(([path, phrase, amount]) => h('li', {}, link(path, [t(phrase), h('b', {}, amount)])));
  const list = tasks.length ? h('ul', { class: 'tasks' }, tasks) : empty(t('nothingWaiting'));
  return card({ title: t('waiting') }, list);
}

async function debtors() {
  /** @type {Listing<Subscriber>} */
  const { items } = await get('/v1/reports/debtors', { limit: '5' });
  const list = items.length
    ? await table(items, [subscriberColumns()[0], figures(t('balance'), 'balance')])
    : empty(t('noDebtors'));
  const actions = linkButton('/debtors', t('seeAll'), 'small');
  return card({ title: t('largestDebts'), actions }, list);
}

async function firstSteps() {
  const [priced, peopled] = await Promise.all(
    ['/v1/tariffs', '/v1/subscribers'].map(async (path) => {
      /** @type {Listing<unknown>} */
      const { items } = await get(path, { limit: '1' });
      return items.length > 0;
    }),
  );
  if (priced && peopled) return null;
  const steps = h(
    'div',
    { class: 'actions' },
    !priced && linkButton('/tariffs/new', t('newTariff'), 'primary'),
    !peopled && linkButton('/import', t('importSheet')),
    !peopled && linkButton('/subscribers/new', t('addSubscriber')),
  );
  return card({ title: t('welcome') }, empty(t('firstSteps'), steps));
}

/** @type {Page} */
export async function overview({ query }) {
  const months = Array.from({ length: MONTHS_CHARTED }, (_, place) =>
    addMonths(thisMonth(), place + 1 - MONTHS_CHARTED),
  );
  const month = months.find((one) => one === query.get('month')) ?? thisMonth();
  const [totals, steps, tasks, largest, ageing] = await Promise.all([
    Promise.all(months.map(totalsOf)),
    firstSteps(),
    waiting(),
    debtors(),
    ageingCard(month === thisMonth() ? '' : monthSpan(month).until),
  ]);
  const { billed, collected, outstanding } = totals[months.indexOf(month)];
  const rate = compare(billed) > 0 ? `${percent(collected, billed)}%` : '–';
  return page(
    {
      title: t('overview'),
      lead: monthText(month),
      actions: [
        linkButton('/pay', t('takePayment'), 'primary'),
        linkButton('/read', t('enterReading')),
        linkButton(address('/reports', daysOf(month)), t('monthReport')),
      ],
    },
    steps,
    facts(
      [
        [t('billed'), money(billed)],
        [t('collected'), money(collected)],
        [t('collectionRate'), h('bdi', { dir: 'ltr' }, rate)],
        [t('outstanding'), money(outstanding)],
      ],
      'totals',
    ),
    sideBySide(card({ title: t('chartTitle'), actions: legend() }, chart(totals, month)), tasks),
    sideBySide(largest, ageing),
  );
}
