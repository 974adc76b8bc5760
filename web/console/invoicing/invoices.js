// Invoices: the list, the printable one, and voiding or correcting it.
import { get } from '../../shared/api/api.js';
import { dateText } from '../../shared/format/dates.js';
import { compare, grouped } from '../../shared/format/decimal.js';
import { code } from '../../shared/ui/dom.js';
import { figures, pagedTable } from '../../shared/ui/table.js';
import {
  badge,
  card,
  empty,
  facts,
  figure,
  link,
  linkButton,
  money,
  notice,
  page,
  rowActions,
} from '../../shared/ui/widgets.js';
import { field } from '../../shared/words/words.js';
import { REASON, formPage } from '../forms/form.js';
import { aboutSubscriber, memberName, subscriberLink, subscriberOf } from '../parts/names.js';
import { addressee, cancellation, letterhead, paper, printButton } from '../parts/paper.js';
import { chosenSpan, spanPicker } from '../parts/span.js';
import { t } from '../phrases.js';
import { ROLLOVER, advanceText } from '../subscribers/meters.js';
/**
 * @import { Invoice, InvoiceLine, Meter } from '../../shared/api/types.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 * @import { Page } from '../frame/navigation.js'
 */

/** @param {Invoice} invoice */
function titleOf({ number }) {
  return t('invoiceNumber', { number });
}

/** @type {Page} */
export async function invoices() {
  /** @type {Column<Invoice>[]} */
  const columns = [
    [t('invoice'), (one) => link(`/invoices/${one.id}`, titleOf(one))],
    [t('subscriber'), (one) => subscriberLink(one.subscriber_id)],
    [t('date'), (one) => dateText(one.occurred_at)],
    [t('state'), (one) => badge(one.status)],
    figures(t('kwh'), 'consumption'),
    figures(field('amount'), 'amount'),
    figures(t('remaining'), 'remaining'),
  ];
  const list = await pagedTable('/v1/invoices', chosenSpan(), columns, empty(t('noInvoices')));
  const actions = linkButton('/read', t('enterReading'), 'primary');
  return page({ title: t('invoices'), actions }, card({}, spanPicker(), list));
}

/**
 * @param {InvoiceLine} line
 * @returns {Fact}
 */
function charge({ consumption, price_per_kwh: price, amount }) {
  const name =
    consumption && price
      ? t('energyLine', { units: grouped(consumption), price: grouped(price) })
      : field('fixed_fee');
  return [name, figure(amount)];
}

/**
 * @param {Invoice} bill
 * @param {Meter} meter
 */
async function invoicePaper(bill, meter) {
  const [subscriber, reader] = await Promise.all([
    subscriberOf(bill.subscriber_id),
    memberName(bill.member_id),
  ]);
  return paper(
    bill.id,
    letterhead(titleOf(bill), dateText(bill.occurred_at)),
    cancellation('voidedOn', bill.void),
    facts([...addressee(subscriber), [field('serial'), code(meter.serial)], [t('readBy'), reader]]),
    facts([
      [field('previous_reading'), figure(bill.previous_reading)],
      [field('reading'), figure(bill.reading)],
      [field('multiplier'), meter.multiplier !== '1' && figure(meter.multiplier)],
      [t('consumption'), figure(bill.consumption)],
    ]),
    facts(
      [
        ...bill.lines.map(charge),
        [t('thisInvoice'), figure(bill.amount)],
        [t(compare(bill.arrears) < 0 ? 'earlierCredit' : 'arrears'), figure(bill.arrears)],
        [t('totalDue'), money(bill.total)],
      ],
      'sums',
    ),
    facts([
      [t('state'), badge(bill.status)],
      [t('remaining'), !bill.void && money(bill.remaining)],
    ]),
  );
}

/**
 * @param {string} id
 * @returns {Promise<[Invoice, Meter]>}
 */
async function invoiceAndMeter(id) {
  /** @type {Invoice} */
  const bill = await get(`/v1/invoices/${id}`);
  return [bill, await get(`/v1/meters/${bill.meter_id}`)];
}

/** @type {Page} */
export async function invoice({ id }) {
  const [bill, meter] = await invoiceAndMeter(id);
  const actions = [
    printButton('primary'),
    linkButton(`/subscribers/${bill.subscriber_id}/pay`, t('takePayment')),
    linkButton('/read', t('nextReading')),
  ];
  return page(
    { title: titleOf(bill), actions },
    bill.carried_into &&
      notice('info', t('carriedForward'), ' ', link(`/invoices/${bill.carried_into}`, t('openIt'))),
    await invoicePaper(bill, meter),
    meter.last_invoice_id === id &&
      rowActions(
        linkButton(`/invoices/${id}/correct`, t('correctReading')),
        linkButton(`/invoices/${id}/void`, t('voidInvoice')),
      ),
  );
}

/**
 * @param {Invoice} bill
 * @returns {Promise<Fact[]>}
 */
async function aboutInvoice(bill) {
  return [
    ...(await aboutSubscriber(bill.subscriber_id)),
    [titleOf(bill), money(bill.amount)],
    [field('previous_reading'), figure(bill.previous_reading)],
    [t('billedReading'), figure(bill.reading)],
  ];
}

/** @type {Page} */
export async function voidInvoice({ id }) {
  return formPage({
    title: t('voidInvoice'),
    lead: t('voidMeans'),
    grave: true,
    about: await aboutInvoice(await get(`/v1/invoices/${id}`)),
    path: `/v1/invoices/${id}/void`,
    fields: [REASON],
    back: `/invoices/${id}`,
    done: t('voided'),
  });
}

/** @type {Page} */
export async function correctInvoice({ id }) {
  const [bill, meter] = await invoiceAndMeter(id);
  return formPage({
    title: t('correctReading'),
    lead: t('correctMeans'),
    about: await aboutInvoice(bill),
    path: `/v1/invoices/${id}/correct`,
    fields: [
      { name: 'reading', kind: 'decimal', label: t('rightReading') },
      { ...ROLLOVER, when: () => meter.digits !== null },
      REASON,
    ],
    preview: ({ reading }) => advanceText(bill.previous_reading, reading),
    back: `/invoices/${id}`,
    next: (reissued) => `/invoices/${reissued.id}`,
    done: t('corrected'),
  });
}
