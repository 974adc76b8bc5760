// Adding, reading, replacing and removing meters.
import { get, getAll } from '../../shared/api/api.js';
import { advance, grouped } from '../../shared/format/decimal.js';
import { code } from '../../shared/ui/dom.js';
import { card, empty, figure, linkButton, page } from '../../shared/ui/widgets.js';
import { field } from '../../shared/words/words.js';
import { REASON, formPage, pastDay } from '../forms/form.js';
import { aboutSubscriber } from '../parts/names.js';
import { t } from '../phrases.js';
/**
 * @import { Meter } from '../../shared/api/types.js'
 * @import { Field } from '../../shared/ui/fields.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 * @import { Page } from '../frame/navigation.js'
 */

/** @type {Field} */
export const ROLLOVER = { name: 'rollover', kind: 'flag', optional: true };

/**
 * Shown while a reading is typed, where a slip of one digit is easiest to see.
 * @param {string} previous
 * @param {string} reading
 */
export function advanceText(previous, reading) {
  const moved = advance(previous, reading);
  return moved ? t('dialMoved', { units: grouped(moved) }) : '';
}

/**
 * @param {Meter} [old] the one being replaced
 * @returns {Field[]}
 */
function newMeter(old) {
  return [
    { name: 'serial', kind: 'code', half: true, label: old && t('newSerial') },
    { name: 'initial_reading', kind: 'decimal', half: true },
    { name: 'digits', kind: 'count', optional: true, half: true, hint: t('digitsHint') },
    { name: 'multiplier', kind: 'decimal', half: true, value: old?.multiplier ?? '1' },
  ];
}

/**
 * @param {Meter} meter
 * @returns {Promise<Fact[]>}
 */
async function aboutMeter(meter) {
  return [
    ...(await aboutSubscriber(meter.subscriber_id)),
    [field('serial'), code(meter.serial)],
    [t('lastReading'), figure(meter.reading)],
  ];
}

/** @type {Page} */
export async function addMeter({ id }) {
  return formPage({
    title: t('addMeter'),
    about: await aboutSubscriber(id),
    path: '/v1/meters',
    fields: newMeter(),
    body: (body) => ({ ...body, subscriber_id: id }),
    back: `/subscribers/${id}`,
    done: t('meterAdded'),
  });
}

/** @type {Page} */
export async function enterReading({ id }) {
  /** @type {Meter[]} */
  const meters = await getAll('/v1/meters', { subscriber_id: id, in_service: 'true' });
  if (meters.length === 0) {
    const add = linkButton(`/subscribers/${id}/meters/new`, t('addMeter'), 'primary');
    return page({ title: t('enterReading') }, card({}, empty(t('noMeters'), add)));
  }
  /** @param {string} meterId */
  const meterOf = (meterId) => meters.find((meter) => meter.id === meterId);
  return formPage({
    title: t('enterReading'),
    submit: t('issueInvoice'),
    about: await aboutSubscriber(id),
    path: '/v1/invoices',
    fields: [
      {
        name: 'meter_id',
        value: meters.length === 1 ? meters[0].id : '',
        choices: meters.map(({ id: meterId, serial, reading }) => [
          meterId,
          t('meterChoice', { serial, reading: grouped(reading) }),
        ]),
      },
      { name: 'reading', kind: 'decimal' },
      { ...ROLLOVER, when: (values) => Boolean(meterOf(values.meter_id)?.digits) },
      pastDay('read_at'),
    ],
    preview({ meter_id: meterId, reading }) {
      const meter = meterOf(meterId);
      return meter ? advanceText(meter.reading, reading) : '';
    },
    body: (body, values) => ({ ...body, previous_reading: meterOf(values.meter_id)?.reading }),
    back: `/subscribers/${id}`,
    next: (invoice) => `/invoices/${invoice.id}`,
    done: t('invoiceIssued'),
  });
}

/** @type {Page} */
export async function replaceMeter({ id }) {
  /** @type {Meter} */
  const meter = await get(`/v1/meters/${id}`);
  return formPage({
    title: t('replaceMeter'),
    lead: t('replaceMeans'),
    about: await aboutMeter(meter),
    path: `/v1/meters/${id}/replace`,
    fields: [
      { name: 'final_reading', kind: 'decimal' },
      { ...ROLLOVER, when: () => meter.digits !== null },
      ...newMeter(meter),
    ],
    back: `/subscribers/${meter.subscriber_id}`,
    done: t('meterReplaced'),
  });
}

/** @type {Page} */
export async function removeMeter({ id }) {
  /** @type {Meter} */
  const meter = await get(`/v1/meters/${id}`);
  return formPage({
    title: t('removeMeter'),
    lead: t('removeMeans'),
    grave: true,
    about: await aboutMeter(meter),
    path: `/v1/meters/${id}/remove`,
    fields: [{ ...REASON, optional: true }],
    back: `/subscribers/${meter.subscriber_id}`,
    done: t('saved'),
  });
}
