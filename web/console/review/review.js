// The review queue: what the books refused, and the manager's decision on each.
import { get } from '../../shared/api/api.js';
import { idIn } from '../../shared/api/ids.js';
import { timeText } from '../../shared/format/dates.js';
import { h, typed } from '../../shared/ui/dom.js';
import { pagedTable } from '../../shared/ui/table.js';
import {
  badge,
  card,
  empty,
  figure,
  link,
  linkButton,
  money,
  page,
  rowActions,
  tabs,
} from '../../shared/ui/widgets.js';
import { anyField, explain, field, label } from '../../shared/words/words.js';
import { REASON, formPage } from '../forms/form.js';
import { memberName, subscriberLink } from '../parts/names.js';
import { subscriberSearch } from '../parts/search.js';
import { t } from '../phrases.js';
/**
 * @import { Receipt, ReviewItem } from '../../shared/api/types.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 * @import { Page } from '../frame/navigation.js'
 */

const TELLING_FIELDS = ['name', 'serial', 'reading', 'provider_reference', 'voucher_number'];

/**
 * @param {ReviewItem} item
 * @param {string} name
 */
function asked({ request }, name) {
  return String(request[name] ?? '');
}

/**
 * An item has only a code. Its receipt has the sentence, in the reader's language.
 * @param {ReviewItem} item
 */
async function why({ key, code }) {
  /** @type {Receipt} */
  const { state, body } = await get(`/v1/operations/${key}`);
  return explain({ code, detail: state === 'refused' && body ? body.detail : code });
}

/**
 * @param {ReviewItem} item
 * @returns {Promise<string>} empty if the request names neither a subscriber nor a known meter
 */
async function subscriberIdOf(item) {
  const meterId = asked(item, 'meter_id');
  if (!meterId || item.code === 'METER_NOT_FOUND') return asked(item, 'subscriber_id');
  return get(`/v1/meters/${meterId}`).then(
    (meter) => meter.subscriber_id,
    () => '',
  );
}

/** @param {ReviewItem} item */
async function whose(item) {
  const id = await subscriberIdOf(item);
  return id && subscriberLink(id);
}

/** @param {ReviewItem} item */
function what(item) {
  const details = TELLING_FIELDS.filter((name) => asked(item, name)).map((name) =>
    h('small', { class: 'aside' }, `${anyField(name)}: `, typed(asked(item, name))),
  );
  return [link(`/trace?id=${item.key}`, label('operation', item.operation)), ...details];
}

/**
 * A voucher is posted once, so posting a mistyped entry would shut out its correction.
 * @param {ReviewItem} item
 */
async function isSuperseded({ entered_again_as: later }) {
  return later !== null && !(await get(`/v1/review/${later}`)).resolution;
}

/** @param {ReviewItem} item */
async function decisions(item) {
  const { key, operation, resolution, reason } = item;
  if (resolution) return [badge(resolution), h('small', { class: 'aside' }, typed(reason))];
  if (await isSuperseded(item)) return h('small', { class: 'aside' }, t('enteredAgain'));
  const undecided = asked(item, 'state') === 'outcome_unknown';
  const decide = `/provider-payments/${idIn(asked(item, 'status_path'))}/decide`;
  return rowActions(
    (undecided || item.code === 'PROVIDER_CHARGE_FAILED_LATE') &&
      linkButton(undecided ? decide : `${decide}?returned`, t('decide'), 'small'),
    operation === 'payment.take' && linkButton(`/review/${key}/post`, t('post'), 'small'),
    !undecided && linkButton(`/review/${key}/dismiss`, t('dismiss'), 'small'),
  );
}

/** @type {Page} */
export async function review({ query }) {
  const status = query.get('status') === 'resolved' ? 'resolved' : 'open';
  /** @type {Column<ReviewItem>[]} */
  const columns = [
    [t('operation'), what],
    [t('subscriber'), whose, 'wide'],
    [t('whyRefused'), why, 'wide'],
    [
      t('sentBy'),
      async (item) => [
        await memberName(item.member_id),
        h('small', { class: 'aside' }, timeText(item.arrived_at)),
      ],
      'wide',
    ],
    [field('amount'), (item) => figure(asked(item, 'amount')), 'number'],
    [t('actions'), decisions, 'tools'],
  ];
  return page(
    { title: t('review'), lead: t('reviewMeans') },
    tabs(`/review?status=${status}`, [
      ['/review?status=open', t('stillOpen')],
      ['/review?status=resolved', t('resolved')],
    ]),
    card({}, await pagedTable('/v1/review', { status }, columns, empty(t(`${status}ReviewEmpty`)))),
  );
}

/**
 * @param {ReviewItem} item
 * @returns {Promise<Fact[]>}
 */
async function aboutItem(item) {
  const amount = asked(item, 'amount');
  return [
    [t('operation'), what(item)],
    [t('subscriber'), await whose(item)],
    [field('amount'), amount && money(amount)],
    [t('sentBy'), await memberName(item.member_id)],
  ];
}

/** @type {Page} */
export async function postRefused({ id, query }) {
  /** @type {ReviewItem} */
  const item = await get(`/v1/review/${id}`);
  const other = idIn(query.get('to') ?? '') || undefined;
  const reference = asked(item, 'provider_reference');
  return formPage({
    title: t('postRefused'),
    lead: [
      h('b', {}, await why(item)),
      ' ',
      t('postMeans'),
      ' ',
      link(`/review/${id}/redirect`, t('postElsewhere')),
    ],
    about: [...(await aboutItem(item)), [t('postTo'), other && (await subscriberLink(other))]],
    path: `/v1/review/${id}/resolve`,
    fields: [
      REASON,
      { name: 'provider_reference', kind: 'code', value: reference, when: () => reference !== '' },
    ],
    body: (body) => ({ ...body, decision: 'post', subscriber_id: other }),
    back: '/review',
    done: t('posted'),
  });
}

/** @type {Page} */
export async function redirectRefused({ id }) {
  const search = await subscriberSearch((chosen) => `/review/${id}/post?to=${chosen}`);
  return page({ title: t('postElsewhere'), lead: t('chooseSubscriber') }, search);
}

/** @type {Page} */
export async function dismissRefused({ id }) {
  /** @type {ReviewItem} */
  const item = await get(`/v1/review/${id}`);
  return formPage({
    title: t('dismissRefused'),
    lead: [h('b', {}, await why(item)), ' ', t('dismissMeans')],
    grave: true,
    about: await aboutItem(item),
    path: `/v1/review/${id}/resolve`,
    fields: [REASON],
    body: (body) => ({ ...body, decision: 'dismiss' }),
    back: '/review',
    done: t('dismissed'),
  });
}
