// Every address, under the section of the menu that it belongs to. A section's first is its home.
import { idIn } from '../shared/api/ids.js';
import { importSheet } from './import/import.js';
import * as invoices from './invoicing/invoices.js';
import * as tariffs from './invoicing/tariffs.js';
import * as members from './members/members.js';
import * as cash from './payments/cash.js';
import * as payments from './payments/payments.js';
import * as providers from './payments/providers.js';
import { overview } from './reports/overview.js';
import * as periods from './reports/periods.js';
import * as reports from './reports/reports.js';
import * as review from './review/review.js';
import { trace } from './review/trace.js';
import * as subscriberForms from './subscribers/forms.js';
import * as meterForms from './subscribers/meters.js';
import * as subscribers from './subscribers/subscribers.js';
/**
 * @import { Section } from './frame/icons.js'
 * @import { Page } from './frame/navigation.js'
 */

/** @type {Record<Section, Record<string, Page>>} */
const ROUTES = {
  overview: { '/': overview },
  subscribers: {
    '/subscribers': subscribers.subscribers,
    '/subscribers/new': subscriberForms.addSubscriber,
    '/subscribers/{id}': subscribers.subscriber,
    '/subscribers/{id}/edit': subscriberForms.editSubscriber,
    '/subscribers/{id}/archive': subscriberForms.shelve('archive'),
    '/subscribers/{id}/restore': subscriberForms.shelve('restore'),
    '/subscribers/{id}/adjust': subscriberForms.adjust,
    '/subscribers/{id}/meters/new': meterForms.addMeter,
    '/adjustments/{id}/reverse': subscriberForms.reverseAdjustment,
    '/meters/{id}/replace': meterForms.replaceMeter,
    '/meters/{id}/remove': meterForms.removeMeter,
  },
  invoices: {
    '/invoices': invoices.invoices,
    '/read': subscribers.chooseReading,
    '/subscribers/{id}/read': meterForms.enterReading,
    '/invoices/{id}': invoices.invoice,
    '/invoices/{id}/void': invoices.voidInvoice,
    '/invoices/{id}/correct': invoices.correctInvoice,
  },
  payments: {
    '/payments': payments.payments,
    '/pay': subscribers.choosePayer,
    '/subscribers/{id}/pay': payments.takePayment,
    '/payments/{id}': payments.payment,
    '/payments/{id}/reverse': payments.reversePayment,
  },
  review: {
    '/review': review.review,
    '/review/{id}/post': review.postRefused,
    '/review/{id}/redirect': review.redirectRefused,
    '/review/{id}/dismiss': review.dismissRefused,
  },
  providerPayments: {
    '/provider-payments': providers.providerPayments,
    '/provider-payments/{id}/decide': providers.decideOutcome,
    '/provider-payments/{id}/refund': providers.refundPayment,
  },
  cash: {
    '/cash': cash.cash,
    '/cash/{id}/handover': cash.handOver,
    '/handovers/{id}/reverse': cash.reverseHandover,
  },
  reports: { '/reports': reports.reports, '/debtors': reports.debtors },
  periods: { '/periods': periods.periods, '/periods/close': periods.closePeriod },
  tariffs: {
    '/tariffs': tariffs.tariffs,
    '/tariffs/new': tariffs.newTariff,
    '/tariffs/{id}/end': tariffs.endTariff,
    '/subscribers/{id}/tariff': tariffs.newTariff,
  },
  membersAndDevices: {
    '/members': members.members,
    '/members/new': members.addMember,
    '/members/{id}/edit': members.editMember,
    '/members/{id}/devices/new': members.addDevice,
    '/devices/{id}/approve': members.judgeDevice('approve'),
    '/devices/{id}/revoke': members.judgeDevice('revoke'),
  },
  import: { '/import': importSheet },
  trace: { '/trace': trace },
};

export const SECTIONS = /** @type {Section[]} */ (Object.keys(ROUTES));

/** @param {Section} section */
export function homeOf(section) {
  return Object.keys(ROUTES[section])[0];
}

/** @param {string} path */
export function routeOf(path) {
  const id = idIn(path);
  const pattern = id ? path.replace(id, '{id}') : path;
  const section = SECTIONS.find((one) => Object.hasOwn(ROUTES[one], pattern));
  return section && { section, page: ROUTES[section][pattern], id };
}
