// Payments: the list, taking one, its printable voucher, and reversing it.
import { get, getAll } from '../../shared/api/api.js';
import { me } from '../../shared/api/session.js';
import { dateText } from '../../shared/format/dates.js';
import { grouped } from '../../shared/format/decimal.js';
import { code, h, typed } from '../../shared/ui/dom.js';
import { choicesOf } from '../../shared/ui/fields.js';
import { figures, pagedTable } from '../../shared/ui/table.js';
import {
  badge,
  balance,
  card,
  empty,
  facts,
  link,
  linkButton,
  money,
  page,
  rowActions,
} from '../../shared/ui/widgets.js';
import { field, label } from '../../shared/words/words.js';
import { openDraft } from '../forms/draft.js';
import { REASON, formPage, pastDay } from '../forms/form.js';
import { aboutSubscriber, memberName, subscriberLink, subscriberOf } from '../parts/names.js';
import { addressee, cancellation, letterhead, paper, printButton } from '../parts/paper.js';
import { chosenSpan, spanPicker } from '../parts/span.js';
import { t } from '../phrases.js';
/**
 * @import { Payment, ReviewItem } from '../../shared/api/types.js'
 * @import { Field, Values } from '../../shared/ui/fields.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Page } from '../frame/navigation.js'
 */

/** @param {Payment} payment */
function titleOf({ voucher_number: number }) {
  return number ? t('voucherNumber', { number }) : t('voucher');
}

/** @type {Page} */
export async function payments() {
  /** @type {Column<Payment>[]} */
  const columns = [
    [
      t('voucher'),
      (one) => [link(`/payments/${one.id}`, titleOf(one)), one.reversal && badge('reversed')],
    ],
    [t('subscriber'), (one) => subscriberLink(one.subscriber_id)],
    [t('date'), (one) => dateText(one.occurred_at)],
    [field('method'), (one) => label('method', one.method)],
    [t('receivedBy'), (one) => memberName(one.member_id)],
    figures(field('amount'), 'amount'),
  ];
  const list = await pagedTable('/v1/payments', chosenSpan(), columns, empty(t('noPayments')));
  const actions = linkButton('/pay', t('takePayment'), 'primary');
  return page({ title: t('payments'), actions }, card({}, spanPicker(), list));
}

/**
 * Asks whether this is one of the manager's own refused payments, left in an earlier visit.
 * @param {string} id the subscriber's
 * @returns {Promise<Field[]>}
 */
async function refusedBefore(id) {
  if (openDraft(location.hash).refusedKey) return [];
  /** @type {ReviewItem[]} */
  const open = await getAll('/v1/review', { member_id: me().member.id });
  /** @type {[string, string][]} */
  const choices = open
    .filter(
      ({ operation, request }) => operation === 'payment.take' && request.subscriber_id === id,
    )
    .filter((item) => !open.some(({ key }) => key === item.entered_again_as))
    .map(({ key, request, arrived_at: time }) => [
      key,
      t('refusedChoice', { amount: grouped(String(request.amount)), day: dateText(time) }),
    ]);
  if (choices.length === 0) return [];
  return [{ name: 'replaces', choices: [...choices, ['none', t('anotherPayment')]] }];
}

/** @type {Page} */
export async function takePayment({ id }) {
  /** @param {Values} values */
  const when = (values) => values.method === 'transfer';
  return formPage({
    title: t('takePayment'),
    submit: t('recordPayment'),
    about: await aboutSubscriber(id),
    path: '/v1/payments',
    fields: [
      ...(await refusedBefore(id)),
      { name: 'amount', kind: 'decimal' },
      { name: 'method', value: 'cash', choices: choicesOf('method', 'cash', 'transfer') },
      { name: 'provider', half: true, when },
      { name: 'provider_reference', kind: 'code', optional: true, half: true, when },
      { name: 'voucher_number', kind: 'count', optional: true, half: true },
      { ...pastDay('received_at'), half: true },
      { name: 'allow_credit', kind: 'flag', optional: true },
    ],
    // Naming the refusal takes it out of the review queue, where it could be posted a second time.
    body: (body, { replaces }, refusedKey) => ({
      ...body,
      subscriber_id: id,
      replaces: refusedKey ?? (replaces === 'none' ? undefined : replaces),
    }),
    back: `/subscribers/${id}`,
    next: (answer) => `/payments/${answer.id}`,
    done: t('paymentRecorded'),
  });
}

/** @param {Payment} taken */
async function voucherPaper(taken) {
  const [subscriber, receiver] = await Promise.all([
    subscriberOf(taken.subscriber_id),
    memberName(taken.member_id),
  ]);
  return paper(
    taken.id,
    letterhead(titleOf(taken), dateText(taken.occurred_at)),
    cancellation('reversedOn', taken.reversal),
    facts(addressee(subscriber)),
    facts(
      [
        [field('method'), label('method', taken.method)],
        [field('provider'), taken.provider && typed(label('provider', taken.provider))],
        [field('provider_reference'), code(taken.provider_reference)],
        [t('amountReceived'), money(taken.amount)],
      ],
      'sums',
    ),
    facts([
      [t('balanceToday'), balance(taken.balance)],
      [t('receivedBy'), receiver],
      [t('signature'), h('span', { class: 'signature' })],
    ]),
  );
}

/** @type {Page} */
export async function payment({ id }) {
  /** @type {Payment} */
  const taken = await get(`/v1/payments/${id}`);
  return page(
    {
      title: titleOf(taken),
      actions: [printButton('primary'), linkButton('/pay', t('nextPayment'))],
    },
    await voucherPaper(taken),
    rowActions(!taken.reversal && linkButton(`/payments/${id}/reverse`, t('reversePayment'))),
  );
}

/** @type {Page} */
export async function reversePayment({ id }) {
  /** @type {Payment} */
  const taken = await get(`/v1/payments/${id}`);
  return formPage({
    title: t('reversePayment'),
    lead: t('reverseMeans'),
    grave: true,
    about: [...(await aboutSubscriber(taken.subscriber_id)), [titleOf(taken), money(taken.amount)]],
    path: `/v1/payments/${id}/reverse`,
    fields: [REASON],
    back: `/payments/${id}`,
    done: t('reversed'),
  });
}
