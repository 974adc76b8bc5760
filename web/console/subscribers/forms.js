// Adding and changing subscribers, and adjusting what they owe.
import { get } from '../../shared/api/api.js';
import { typed } from '../../shared/ui/dom.js';
import { choicesOf } from '../../shared/ui/fields.js';
import { money } from '../../shared/ui/widgets.js';
import { field, label } from '../../shared/words/words.js';
import { REASON, formPage, pastDay } from '../forms/form.js';
import { aboutSubscriber, subscriberOf } from '../parts/names.js';
import { t } from '../phrases.js';
/**
 * @import { Adjustment, Subscriber } from '../../shared/api/types.js'
 * @import { Field } from '../../shared/ui/fields.js'
 * @import { Page } from '../frame/navigation.js'
 */

/**
 * @param {Subscriber} [old]
 * @returns {Field[]}
 */
function identity(old) {
  return [
    { name: 'name', value: old?.name },
    { name: 'phone', kind: 'phone', optional: true, half: true, value: old?.phone },
    {
      name: 'account_number',
      kind: 'code',
      optional: true,
      half: true,
      value: old?.account_number,
    },
  ];
}

/** @type {Page} */
export async function addSubscriber() {
  return formPage({
    title: t('addSubscriber'),
    path: '/v1/subscribers',
    fields: [
      ...identity(),
      { name: 'opening_balance', kind: 'signed', optional: true, hint: t('openingHint') },
      { ...pastDay('occurred_at'), when: (values) => values.opening_balance !== '' },
    ],
    back: '/subscribers',
    next: ({ id }) => `/subscribers/${id}`,
    done: t('subscriberAdded'),
  });
}

/** @type {Page} */
export async function editSubscriber({ id }) {
  return formPage({
    title: t('editSubscriber'),
    submit: t('save'),
    path: `/v1/subscribers/${id}/edit`,
    fields: identity(await subscriberOf(id)),
    edits: true,
    back: `/subscribers/${id}`,
    done: t('saved'),
  });
}

/**
 * @param {'archive' | 'restore'} verb
 * @returns {Page}
 */
export function shelve(verb) {
  return async ({ id }) =>
    formPage({
      title: t(`${verb}Subscriber`),
      lead: t('archiveMeans'),
      about: await aboutSubscriber(id),
      path: `/v1/subscribers/${id}/${verb}`,
      fields: [{ ...REASON, optional: true }],
      back: `/subscribers/${id}`,
      done: t('saved'),
    });
}

/** @type {Page} */
export async function adjust({ id }) {
  return formPage({
    title: t('adjust'),
    submit: t('save'),
    about: await aboutSubscriber(id),
    path: '/v1/adjustments',
    fields: [
      {
        name: 'kind',
        value: 'discount',
        choices: choicesOf('entry', 'discount', 'write_off', 'fee'),
      },
      { name: 'amount', kind: 'decimal' },
      REASON,
      pastDay('occurred_at'),
    ],
    body: (body) => ({ ...body, subscriber_id: id }),
    back: `/subscribers/${id}`,
    done: t('adjusted'),
  });
}

/** @type {Page} */
export async function reverseAdjustment({ id }) {
  /** @type {Adjustment} */
  const { subscriber_id: subscriberId, kind, amount, reason } = await get(`/v1/adjustments/${id}`);
  return formPage({
    title: t('reverseAdjustment'),
    grave: true,
    about: [
      ...(await aboutSubscriber(subscriberId)),
      [label('entry', kind), money(amount)],
      [field('reason'), typed(reason)],
    ],
    path: `/v1/adjustments/${id}/reverse`,
    fields: [REASON],
    back: `/subscribers/${subscriberId}`,
    done: t('reversed'),
  });
}
