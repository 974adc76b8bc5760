// Prices: the station's, and those of single subscribers.
import { get, getAll } from '../../shared/api/api.js';
import { addDays, dateText, dayOf, dayText, lastDayBefore } from '../../shared/format/dates.js';
import { grouped } from '../../shared/format/decimal.js';
import { h } from '../../shared/ui/dom.js';
import { choicesOf } from '../../shared/ui/fields.js';
import { figures, table } from '../../shared/ui/table.js';
import {
  badge,
  card,
  empty,
  figure,
  linkButton,
  page,
  rowActions,
} from '../../shared/ui/widgets.js';
import { field } from '../../shared/words/words.js';
import { formPage } from '../forms/form.js';
import { aboutSubscriber, subscriberLink } from '../parts/names.js';
import { t } from '../phrases.js';
/**
 * @import { Tariff } from '../../shared/api/types.js'
 * @import { Field, Values } from '../../shared/ui/fields.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Page } from '../frame/navigation.js'
 */

const BLOCK_NUMBERS = Array.from({ length: 20 }, (_, place) => place + 1);

/** @param {Tariff} tariff */
function startOf(tariff) {
  return Date.parse(tariff.effective_from);
}

/**
 * Of an owner's tariffs whose dates hold, the last saved of those that start on the latest day wins.
 * @param {Tariff} tariff
 * @param {Tariff[]} all last saved first
 */
function stateOf(tariff, all) {
  // One saved a moment ago has begun, even if this computer's clock is a little behind.
  const now = Date.now() + 60_000;
  if (tariff.effective_until === tariff.effective_from) return 'ended';
  if (startOf(tariff) > now) return 'scheduled';
  const [winner] = all
    .filter((one) => one.subscriber_id === tariff.subscriber_id && startOf(one) <= now)
    .filter((one) => !one.effective_until || Date.parse(one.effective_until) > now)
    .sort((first, second) => dayOf(startOf(second)).localeCompare(dayOf(startOf(first))));
  return winner === tariff ? 'in_force' : 'ended';
}

/** @param {Tariff} tariff */
function prices({ price_per_kwh: flat, blocks }) {
  if (!blocks) return figure(flat);
  return blocks.map(({ up_to: limit, price_per_kwh: price }) => {
    const values = { price: grouped(price), limit: grouped(limit ?? '') };
    return h('div', {}, t(limit ? 'blockUpTo' : 'blockBeyond', values));
  });
}

/**
 * One that another has overtaken can be ended too, since it would come back after that one.
 * @param {Tariff} tariff
 */
function endButton({ id, effective_from: start, effective_until: end }) {
  const isOver = end && (end === start || Date.parse(end) <= Date.now());
  return !isOver && rowActions(linkButton(`/tariffs/${id}/end`, t('endTariff'), 'small'));
}

/** @type {Page} */
export async function tariffs() {
  /** @type {Tariff[]} */
  const all = await getAll('/v1/tariffs');
  /** @type {Column<Tariff>[]} */
  const columns = [
    [t('state'), (one) => badge(stateOf(one, all))],
    [field('price_per_kwh'), prices, 'wide'],
    [field('effective_from'), (one) => dateText(one.effective_from)],
    [field('effective_until'), ({ effective_until: end }) => end && dayText(lastDayBefore(end))],
    figures(field('fixed_fee'), 'fixed_fee'),
    [t('actions'), endButton, 'tools'],
  ];
  /** @type {Column<Tariff>} */
  const owner = [t('subscriber'), (one) => subscriberLink(one.subscriber_id ?? '')];
  const general = all.filter((one) => !one.subscriber_id);
  const special = all.filter((one) => one.subscriber_id);
  const actions = linkButton('/tariffs/new', t('newTariff'), 'primary');
  return page(
    { title: t('tariffs'), lead: t('tariffsMean'), actions },
    card(
      { title: t('stationTariffs') },
      general.length ? await table(general, columns) : empty(t('noTariffs')),
    ),
    card(
      { title: t('ownTariffs') },
      special.length ? await table(special, [owner, ...columns]) : empty(t('noOwnTariffs')),
    ),
  );
}

/**
 * Giving a block a limit opens the next one.
 * @param {number} number
 * @returns {Field[]}
 */
function blockFields(number) {
  /** @param {Values} values */
  const when = (values) =>
    number === 1 ? values.pricing === 'blocks' : Boolean(values[`up_to.${number - 1}`]);
  const shared = /** @type {const} */ ({ kind: 'decimal', half: true, when });
  return [
    { ...shared, name: `price_per_kwh.${number}`, label: t('blockPrice', { number }) },
    { ...shared, name: `up_to.${number}`, optional: true, hint: t('blockHint') },
  ];
}

/** @param {Values} values */
function tariffBody(values) {
  const blocks = BLOCK_NUMBERS.map((number) => ({
    price_per_kwh: values[`price_per_kwh.${number}`],
    up_to: values[`up_to.${number}`] || undefined,
  })).filter((block) => block.price_per_kwh);
  return {
    ...(blocks.length ? { blocks } : { price_per_kwh: values.price_per_kwh }),
    fixed_fee: values.fixed_fee || undefined,
    effective_from: values.effective_from || undefined,
    effective_until: values.effective_until ? addDays(values.effective_until, 1) : undefined,
  };
}

/**
 * With an id, the tariff is that subscriber's own.
 * @type {Page}
 */
export async function newTariff({ id }) {
  const day = /** @type {const} */ ({ kind: 'day', optional: true, half: true, max: '2999-12-31' });
  return formPage({
    title: t(id ? 'ownTariff' : 'newTariff'),
    submit: t('save'),
    about: id ? await aboutSubscriber(id) : undefined,
    path: '/v1/tariffs',
    fields: [
      { name: 'pricing', value: 'flat', choices: choicesOf('pricing', 'flat', 'blocks') },
      { name: 'price_per_kwh', kind: 'decimal', when: ({ pricing }) => pricing === 'flat' },
      ...BLOCK_NUMBERS.flatMap(blockFields),
      {
        name: 'fixed_fee',
        kind: 'decimal',
        optional: true,
        hint: t(id ? 'ownFeeHint' : 'feeHint'),
      },
      { ...day, name: 'effective_from', hint: t('emptyMeansNow') },
      { ...day, name: 'effective_until' },
    ],
    body: (_, values) => ({ ...tariffBody(values), subscriber_id: id || undefined }),
    back: id ? `/subscribers/${id}` : '/tariffs',
    next: () => '/tariffs',
    done: t('tariffSaved'),
  });
}

/** @type {Page} */
export async function endTariff({ id }) {
  /** @type {Tariff} */
  const tariff = await get(`/v1/tariffs/${id}`);
  const { subscriber_id: subscriberId } = tariff;
  return formPage({
    title: t('endTariff'),
    lead: t(subscriberId ? 'endOwnTariffMeans' : 'endTariffMeans'),
    about: [
      ...(subscriberId ? await aboutSubscriber(subscriberId) : []),
      [field('price_per_kwh'), prices(tariff)],
      [field('effective_from'), dateText(tariff.effective_from)],
    ],
    path: `/v1/tariffs/${id}/end`,
    fields: [{ name: 'effective_until', kind: 'day', optional: true, hint: t('emptyMeansNow') }],
    body: (_, { effective_until: day }) => (day ? { effective_until: addDays(day, 1) } : {}),
    back: '/tariffs',
    done: t('saved'),
  });
}
