// The accountant's figures for any span of days, on the screen and as files.
import { get } from '../../shared/api/api.js';
import { percent } from '../../shared/format/decimal.js';
import { h, svg, typed } from '../../shared/ui/dom.js';
import { figures, pagedTable, table } from '../../shared/ui/table.js';
import {
  card,
  empty,
  facts,
  figure,
  link,
  money,
  page,
  sideBySide,
} from '../../shared/ui/widgets.js';
import { field, label } from '../../shared/words/words.js';
import { downloadButton } from '../parts/download.js';
import { letterhead, printButton } from '../parts/paper.js';
import { subscriberColumns } from '../parts/search.js';
import { chosenSpan, spanPicker, spanText } from '../parts/span.js';
import { t } from '../phrases.js';
/**
 * @import { Query } from '../../shared/api/api.js'
 * @import { AccountBalance, Ageing, Collection, Summary } from '../../shared/api/types.js'
 * @import { Page } from '../frame/navigation.js'
 */

const AGES = /** @type {const} */ (['days_0_30', 'days_31_60', 'days_61_90', 'days_over_90']);

/**
 * @param {string} report
 * @param {Query} query
 */
function csv(report, query) {
  return downloadButton(t('downloadCsv'), `/v1/reports/${report}`, query);
}

/** @param {Query} span */
async function summaryCard(span) {
  /** @type {Summary} */
  const summary = await get('/v1/reports/summary', span);
  const rows = facts(
    [
      [t('broughtForward'), figure(summary.opening)],
      [t('openingBalances'), figure(summary.opening_balances)],
      [t('billed'), figure(summary.billed)],
      [t('collected'), figure(summary.collected)],
      [label('account', 'discounts'), figure(summary.discounts)],
      [label('account', 'write_offs'), figure(summary.write_offs)],
      [t('outstanding'), money(summary.outstanding)],
    ],
    'sums',
  );
  return card({ title: t('summary'), actions: csv('summary', span) }, rows);
}

/** @param {string} until empty for now */
export async function ageingCard(until) {
  /** @type {Ageing} */
  const ageing = await get('/v1/reports/ageing', { until });
  const bars = AGES.map((age) => {
    const share = svg('rect', { width: `${percent(ageing[age], ageing.debt)}%`, height: '100%' });
    const bar = svg('svg', { class: `share ${age}`, 'aria-hidden': 'true' }, share);
    return h('li', {}, label('age', age), figure(ageing[age]), bar);
  });
  return card(
    { title: t('ageing'), actions: csv('ageing', { until }) },
    h('ul', { class: 'shares' }, bars),
    facts([
      [t('totalDebt'), link('/debtors', money(ageing.debt))],
      [t('totalCredit'), money(ageing.credit)],
    ]),
  );
}

/** @param {Query} span */
async function collectionsCard(span) {
  /** @type {{ items: Collection[] }} */
  const { items } = await get('/v1/reports/collections', span);
  const list = await table(items, [
    [t('member'), (row) => typed(row.name)],
    [field('method'), (row) => label('method', row.method)],
    [t('count'), (row) => String(row.payments), 'number'],
    figures(t('received'), 'received'),
    figures(t('reversals'), 'reversed'),
    figures(t('collected'), 'collected'),
  ]);
  const heading = { title: t('collections'), actions: csv('collections', span) };
  return card(heading, items.length ? list : empty(t('noPayments')));
}

/** @param {AccountBalance} row */
function accountName({ account, provider }) {
  const which = provider && h('small', { class: 'aside' }, typed(label('provider', provider)));
  return [label('account', account), which];
}

/** @param {Query} span */
async function trialBalanceCard(span) {
  /** @type {{ items: AccountBalance[] }} */
  const { items } = await get('/v1/reports/trial-balance', span);
  const list = await table(items, [
    [t('account'), accountName],
    figures(t('broughtForward'), 'opening'),
    figures(t('debit'), 'debits'),
    figures(t('credit'), 'credits'),
    figures(t('balance'), 'balance'),
  ]);
  const heading = { title: t('trialBalance'), actions: csv('trial-balance', span) };
  return card(heading, items.length ? list : empty(t('noEntries')));
}

/** @param {Query} span */
function exportsCard(span) {
  const buttons = [
    downloadButton(t('journalCsv'), '/v1/reports/journal', span),
    // From the beginning, since a journal brings no balances forward.
    downloadButton(t('journalHledger'), '/v1/reports/journal', {
      until: span.until,
      format: 'hledger',
    }),
    downloadButton(t('invoices'), '/v1/invoices', span),
    downloadButton(t('payments'), '/v1/payments', span),
    downloadButton(t('cash'), '/v1/reports/cash', span),
    downloadButton(t('voucherGaps'), '/v1/reports/voucher-gaps', span),
    downloadButton(t('subscribers'), '/v1/subscribers'),
  ];
  return card({ title: t('forAccountant') }, h('div', { class: 'actions' }, buttons));
}

/** @type {Page} */
export async function reports() {
  const span = chosenSpan();
  const [summary, ageing, collections, trialBalance] = await Promise.all([
    summaryCard(span),
    ageingCard(span.until),
    collectionsCard(span),
    trialBalanceCard(span),
  ]);
  return page(
    { title: t('reports'), lead: spanText(), actions: printButton('') },
    h('div', { class: 'print-only' }, letterhead(t('reports'), spanText())),
    h('div', { class: 'screen-only' }, card({}, spanPicker())),
    sideBySide(summary, ageing),
    collections,
    trialBalance,
    h('div', { class: 'screen-only' }, exportsCard(span)),
  );
}

/** @type {Page} */
export async function debtors() {
  const path = '/v1/reports/debtors';
  const list = await pagedTable(path, {}, subscriberColumns(), empty(t('noDebtors')));
  const actions = downloadButton(t('downloadCsv'), path, {}, '');
  return page({ title: t('largestDebts'), actions }, card({}, list));
}
