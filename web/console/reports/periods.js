// Closing the books up to a day.
import { address, get } from '../../shared/api/api.js';
import {
  addDays,
  dateText,
  dayOf,
  dayText,
  lastDayBefore,
  thisMonth,
  timeText,
  today,
} from '../../shared/format/dates.js';
import { pagedTable } from '../../shared/ui/table.js';
import { card, empty, link, linkButton, page, rowActions } from '../../shared/ui/widgets.js';
import { formPage } from '../forms/form.js';
import { memberName } from '../parts/names.js';
import { t } from '../phrases.js';
/**
 * @import { Listing, Me, Period } from '../../shared/api/types.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Page } from '../frame/navigation.js'
 */

/** @param {Period} period */
function daysText({ from, until }) {
  const first = t('fromDay', { day: from ? dateText(from) : t('theBeginning') });
  return `${first} ${t('toDay', { day: dayText(lastDayBefore(until)) })}`;
}

/** @param {Period} period */
function reportButton({ from, until }) {
  const days = { first_day: from && dayOf(from), last_day: lastDayBefore(until) };
  return rowActions(linkButton(address('/reports', days), t('reports'), 'small'));
}

/** @type {Page} */
export async function periods() {
  /** @type {Column<Period>[]} */
  const columns = [
    [t('period'), daysText],
    [t('closedBy'), (one) => memberName(one.member_id)],
    [t('closedAt'), (one) => timeText(one.closed_at), 'wide'],
    [t('actions'), reportButton, 'tools'],
  ];
  const actions = linkButton('/periods/close', t('closePeriod'), 'primary');
  return page(
    { title: t('periods'), lead: t('closeMeans'), actions },
    card({}, await pagedTable('/v1/periods', {}, columns, empty(t('noPeriods')))),
  );
}

/** @type {Page} */
export async function closePeriod() {
  /** @type {[Me, Listing<unknown>]} */
  const [{ station }, refusals] = await Promise.all([
    get('/v1/me'),
    get('/v1/review', { limit: '1' }),
  ]);
  const closed = station.closed_until ? lastDayBefore(station.closed_until) : '';
  const monthEnd = addDays(`${thisMonth()}-01`, -1);
  return formPage({
    title: t('closePeriod'),
    lead: t('closeMeans'),
    grave: true,
    about: [
      [t('closedThrough'), closed ? dayText(closed) : t('neverClosed')],
      [t('beforeClosing'), refusals.items.length > 0 && link('/review', t('refusalsWaiting'))],
    ],
    path: '/v1/periods/close',
    fields: [
      {
        name: 'until',
        kind: 'day',
        value: monthEnd > closed ? monthEnd : '',
        max: addDays(today(), -1),
        hint: t('closeHint'),
      },
      { name: 'understood', kind: 'flag' },
    ],
    body: (_, { until }) => ({ until: addDays(until, 1) }),
    back: '/periods',
    done: t('periodClosed'),
  });
}
