// The cash that each collector holds, and counting it into the till.
import { get } from '../../shared/api/api.js';
import { me } from '../../shared/api/session.js';
import { dateText } from '../../shared/format/dates.js';
import { compare, exceeds } from '../../shared/format/decimal.js';
import { code, typed } from '../../shared/ui/dom.js';
import { figures, pagedTable, table } from '../../shared/ui/table.js';
import {
  badge,
  card,
  empty,
  facts,
  figure,
  link,
  linkButton,
  money,
  page,
  rowActions,
} from '../../shared/ui/widgets.js';
import { field } from '../../shared/words/words.js';
import { REASON, formPage, pastDay } from '../forms/form.js';
import { memberName, memberOf } from '../parts/names.js';
import { t } from '../phrases.js';
/**
 * @import { Cash, CashHolder, Handover, VoucherGap } from '../../shared/api/types.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Page } from '../frame/navigation.js'
 */

/** @param {CashHolder} holder */
function handoverButton({ member_id: id, cash_held: held }) {
  if (id === me().member.id) return compare(held) > 0 && t('anotherManagerCounts');
  return rowActions(linkButton(`/cash/${id}/handover`, t('recordHandover'), 'small'));
}

/** @param {CashHolder} holder */
function refusedCash({ refused_cash: amount }) {
  return compare(amount) > 0 ? link('/review', figure(amount)) : figure(amount);
}

async function gapsCard() {
  /** @type {{ items: VoucherGap[] }} */
  const { items } = await get('/v1/reports/voucher-gaps');
  const list = await table(items, [
    [t('member'), (gap) => typed(gap.name)],
    [t('numbers'), ({ first, last }) => code(first === last ? first : `${first}–${last}`)],
    [t('count'), (gap) => String(gap.missing), 'number'],
  ]);
  return items.length > 0 && card({ title: t('voucherGaps') }, list);
}

/** @param {Handover} handover */
function reverseButton({ id, reversed }) {
  if (reversed) return badge('reversed');
  return rowActions(linkButton(`/handovers/${id}/reverse`, t('reverseHandover'), 'small'));
}

async function handoversCard() {
  /** @type {Column<Handover>[]} */
  const columns = [
    [t('member'), (one) => memberName(one.member_id)],
    [t('date'), (one) => dateText(one.occurred_at)],
    [t('countedBy'), (one) => memberName(one.recorded_by)],
    figures(field('amount'), 'amount'),
    [t('actions'), reverseButton, 'tools'],
  ];
  const list = await pagedTable('/v1/handovers', {}, columns, empty(t('noHandovers')));
  return card({ title: t('handovers') }, list);
}

/** @type {Page} */
export async function cash() {
  const [report, gaps, handovers] = await Promise.all([
    /** @type {Promise<Cash>} */ (get('/v1/reports/cash')),
    gapsCard(),
    handoversCard(),
  ]);
  const holders = await table(report.items, [
    [t('member'), (holder) => typed(holder.name)],
    figures(t('collected'), 'collected'),
    figures(t('handedOver'), 'handed_over'),
    figures(t('cashHeld'), 'cash_held'),
    [t('refusedCash'), refusedCash, 'number'],
    [t('actions'), handoverButton, 'tools'],
  ]);
  return page(
    { title: t('cash') },
    facts(
      [
        [t('cashWaiting'), money(report.cash_due)],
        [t('surplus'), money(report.surplus)],
        [t('refusedCash'), money(report.refused_cash)],
      ],
      'totals',
    ),
    card({}, holders),
    gaps,
    handovers,
  );
}

/** @type {Page} */
export async function handOver({ id }) {
  const member = await memberOf(id);
  return formPage({
    title: t('recordHandover'),
    lead: t('handoverMeans'),
    about: [
      [t('member'), typed(member.name)],
      [t('cashHeld'), money(member.cash_held)],
    ],
    path: '/v1/handovers',
    fields: [
      { name: 'amount', kind: 'decimal', label: t('amountCounted') },
      {
        name: 'more_than_held',
        kind: 'flag',
        hint: t('moreThanHeldHint'),
        when: ({ amount }) => exceeds(amount, member.cash_held),
      },
      pastDay('occurred_at'),
    ],
    body: ({ amount, occurred_at }) => ({ amount, occurred_at, member_id: id }),
    back: '/cash',
    done: t('handoverRecorded'),
  });
}

/** @type {Page} */
export async function reverseHandover({ id }) {
  /** @type {Handover} */
  const handover = await get(`/v1/handovers/${id}`);
  return formPage({
    title: t('reverseHandover'),
    lead: t('reverseHandoverMeans'),
    grave: true,
    about: [
      [t('member'), await memberName(handover.member_id)],
      [field('amount'), money(handover.amount)],
    ],
    path: `/v1/handovers/${id}/reverse`,
    fields: [REASON],
    back: '/cash',
    done: t('reversed'),
  });
}
