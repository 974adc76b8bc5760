// Every address, under the section of the menu that it belongs to. A section's first is its home.
import * as meterForms from './forms-meters.js';
import * as subscriberForms from './forms-subscribers.js';
import { idIn } from './ids.js';
import * as cash from './page-cash.js';
import { importSheet } from './page-import.js';
import * as invoices from './page-invoices.js';
import * as members from './page-members.js';
import { overview } from './page-overview.js';
import * as payments from './page-payments.js';
import * as periods from './page-periods.js';
import * as providers from './page-providers.js';
import * as reports from './page-reports.js';
import * as review from './page-review.js';
import * as subscribers from './page-subscribers.js';
import * as tariffs from './page-tariffs.js';
import { trace } from './page-trace.js';
/**
 * @import { Section } from './icons.js'
 * @import { Page } from './types.js'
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
  cash: { '/cash': cash.cash, '/cash/{id}/handover': cash.handOver },
  reports: { '/reports': reports.reports, '/debtors': reports.debtors },
  periods: { '/periods': periods.periods, '/periods/close': periods.closePeriod },
  tariffs: {
    '/tariffs': tariffs.tariffs,
    '/tariffs/new': tariffs.newTariff,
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
