// The menu's line drawings, on a grid of 24.
import { svg } from '../../shared/ui/dom.js';

const PATHS = {
  overview: 'M4 20V11M10 20V4M16 20v-7M21 20H3',
  subscribers: 'M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4 21c0-4 4-6 8-6s8 2 8 6',
  invoices: 'M6 3h12v18l-3-2-3 2-3-2-3 2zM9 8h6M9 12h6',
  payments: 'M3 6h18v12H3zM12 14.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5z',
  review: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5',
  providerPayments: 'M3 6h18v12H3zM3 10h18M7 14.5h3',
  cash: 'M4 7h16v12H4zM4 7l12-3v3M16 13h1',
  reports: 'M6 3h8l4 4v14H6zM9 12h6M9 16h6',
  periods: 'M6 11h12v9H6zM8 11V8a4 4 0 0 1 8 0v3',
  tariffs: 'M13 3 5 14h6l-1 7 8-11h-6z',
  membersAndDevices: 'M7 3h10v18H7zM11 17.5h2',
  import: 'M12 15V4M8 8l4-4 4 4M4 15v5h16v-5',
  trace: 'M11 17a6 6 0 1 0 0-12 6 6 0 0 0 0 12zM20 20l-4.5-4.5',
};

/** @typedef {keyof typeof PATHS} Section */

/** @param {Section} section */
export function icon(section) {
  const attributes = { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' };
  return svg('svg', attributes, svg('path', { d: PATHS[section] }));
}
