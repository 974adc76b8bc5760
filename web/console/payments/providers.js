// Payments through providers, first of all those whose outcome nobody knows yet.
import { get } from '../../shared/api/api.js';
import { timeText } from '../../shared/format/dates.js';
import { code, h } from '../../shared/ui/dom.js';
import { choicesOf } from '../../shared/ui/fields.js';
import { figures, pagedTable } from '../../shared/ui/table.js';
import {
  badge,
  card,
  empty,
  linkButton,
  money,
  page,
  rowActions,
  tabs,
} from '../../shared/ui/widgets.js';
import { field, label } from '../../shared/words/words.js';
import { REASON, formPage } from '../forms/form.js';
import { aboutSubscriber, subscriberLink } from '../parts/names.js';
import { t } from '../phrases.js';
/**
 * @import { ProviderPayment } from '../../shared/api/types.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 * @import { Page } from '../frame/navigation.js'
 */

const LIST = '/provider-payments';

/** @param {ProviderPayment} payment */
function progress({ state, unknown, refund }) {
  const doubt = unknown ?? refund?.unknown;
  const next = doubt?.owner === 'sanad' && doubt.next_query_at;
  const notes = [
    refund && state !== 'refunded' && t('refundIs', { state: label('state', refund.state) }),
    doubt && (next ? t('askingAgain', { time: timeText(next) }) : t('yoursToDecide')),
  ];
  return [badge(state), ...notes.map((note) => note && h('small', { class: 'aside' }, note))];
}

/** @param {ProviderPayment} payment */
function actions({ id, state, unknown, refund }) {
  const refundable = state === 'succeeded' && (!refund || refund.state === 'failed');
  return rowActions(
    (unknown ?? refund?.unknown) && linkButton(`${LIST}/${id}/decide`, t('decide'), 'small'),
    refundable && linkButton(`${LIST}/${id}/refund`, t('refund'), 'small'),
    linkButton(`/trace?id=${id}`, t('history'), 'small'),
  );
}

/** @type {Page} */
export async function providerPayments({ query }) {
  const all = query.has('all');
  /** @type {Column<ProviderPayment>[]} */
  const columns = [
    [t('subscriber'), (one) => subscriberLink(one.subscriber_id)],
    [t('provider'), (one) => label('provider', one.provider)],
    [t('date'), (one) => timeText(one.created_at)],
    [t('state'), progress, 'wide'],
    figures(field('amount'), 'amount'),
    [t('actions'), actions, 'tools'],
  ];
  const filter = all ? {} : { state: 'outcome_unknown' };
  const none = empty(t(all ? 'noProviderPayments' : 'noUnknowns'));
  return page(
    { title: t('providerPayments'), lead: t('unknownMeans') },
    tabs(all ? `${LIST}?all` : LIST, [
      [LIST, label('state', 'outcome_unknown')],
      [`${LIST}?all`, t('all')],
    ]),
    card({}, await pagedTable(`/v1${LIST}`, filter, columns, none)),
  );
}

/**
 * @param {ProviderPayment} payment
 * @returns {Promise<Fact[]>}
 */
async function about(payment) {
  return [
    ...(await aboutSubscriber(payment.subscriber_id)),
    [label('provider', payment.provider), money(payment.amount)],
    [t('date'), timeText(payment.created_at)],
    [field('provider_reference'), code(payment.provider_reference)],
  ];
}

/**
 * Returning a settled payment is offered only to a link that asks for it, and never because the
 * outcome became known while a list stood open.
 * @type {Page}
 */
export async function decideOutcome({ id, query }) {
  /** @type {ProviderPayment} */
  const payment = await get(`/v1${LIST}/${id}`);
  const returning = query.has('returned');
  const deciding = payment.refund?.unknown ? 'refund' : 'charge';
  const happened = returning || deciding === 'refund' ? 'refunded' : 'succeeded';
  const outcomes = returning ? [happened] : [happened, 'failed'];
  const isSettled = !returning && !(payment.unknown ?? payment.refund?.unknown);
  return formPage({
    title: t('decideOutcome'),
    lead: t(isSettled ? 'settledMeanwhile' : 'decideMeans'),
    about: [...(await about(payment)), [t('state'), badge(payment.state)]],
    path: `/v1${LIST}/${id}/decide`,
    fields: [
      { name: 'outcome', choices: choicesOf('outcome', ...outcomes) },
      {
        name: 'provider_reference',
        kind: 'code',
        optional: true,
        when: ({ outcome }) => outcome === happened,
      },
      REASON,
    ],
    body: (body) => (returning ? body : { ...body, deciding }),
    back: LIST,
    done: t('decided'),
  });
}

/** @type {Page} */
export async function refundPayment({ id }) {
  return formPage({
    title: t('refundPayment'),
    grave: true,
    about: await about(await get(`/v1${LIST}/${id}`)),
    path: `/v1${LIST}/${id}/refund`,
    fields: [REASON],
    back: `${LIST}?all`,
    done: t('refundRequested'),
  });
}
