// The subscribers, and one subscriber's meters and statement.
import { get, getAll } from '../../shared/api/api.js';
import { dateText } from '../../shared/format/dates.js';
import { compare, magnitude } from '../../shared/format/decimal.js';
import { code, h, typed } from '../../shared/ui/dom.js';
import { figures, table } from '../../shared/ui/table.js';
import {
  badge,
  balance,
  card,
  empty,
  facts,
  figure,
  link,
  linkButton,
  notice,
  page,
  rowActions,
} from '../../shared/ui/widgets.js';
import { field, label } from '../../shared/words/words.js';
import { downloadButton } from '../parts/download.js';
import { letterhead, printButton } from '../parts/paper.js';
import { subscriberSearch } from '../parts/search.js';
import { chosenSpan, spanPicker, spanText } from '../parts/span.js';
import { t } from '../phrases.js';
/**
 * @import { Entry, Meter, Statement, Subscriber } from '../../shared/api/types.js'
 * @import { Page } from '../frame/navigation.js'
 */

/** @type {Record<string, string>} */
const DOCUMENTS = { invoice: '/invoices', payment: '/payments' };
const ADJUSTMENTS = ['discount', 'write_off', 'fee'];

/** @type {Page} */
export async function subscribers() {
  const actions = [
    linkButton('/subscribers/new', t('addSubscriber'), 'primary'),
    linkButton('/import', t('importSheet')),
  ];
  return page({ title: t('subscribers'), actions }, await subscriberSearch());
}

/** @type {Page} */
export async function choosePayer() {
  const search = await subscriberSearch((id) => `/subscribers/${id}/pay`);
  return page({ title: t('takePayment'), lead: t('chooseSubscriber') }, search);
}

/** @type {Page} */
export async function chooseReading() {
  const search = await subscriberSearch((id) => `/subscribers/${id}/read`);
  return page({ title: t('enterReading'), lead: t('chooseSubscriber') }, search);
}

/** @param {Meter} meter */
function meterActions({ id, in_service: inService }) {
  return rowActions(
    inService && linkButton(`/meters/${id}/replace`, t('replace'), 'small'),
    inService && linkButton(`/meters/${id}/remove`, t('remove'), 'small'),
  );
}

/** @param {string} id */
async function metersCard(id) {
  /** @type {Meter[]} */
  const meters = await getAll('/v1/meters', { subscriber_id: id });
  const list = await table(meters, [
    [field('serial'), (meter) => code(meter.serial)],
    [t('state'), (meter) => badge(meter.in_service ? 'in_service' : 'removed')],
    [t('lastReading'), (meter) => figure(meter.final_reading ?? meter.reading), 'number'],
    figures(field('multiplier'), 'multiplier'),
    [t('actions'), meterActions, 'tools'],
  ]);
  const actions = linkButton(`/subscribers/${id}/meters/new`, t('addMeter'), 'small');
  const element = card(
    { title: t('meters'), actions },
    meters.length ? list : empty(t('noMeters')),
  );
  element.classList.add('screen-only');
  return element;
}

/**
 * @param {Entry} entry
 * @param {boolean} undone
 */
function describe({ kind, document_id: id, reason }, undone) {
  const name = label('entry', kind);
  return [
    kind in DOCUMENTS ? link(`${DOCUMENTS[kind]}/${id}`, name) : name,
    undone && badge(kind === 'invoice' ? 'void' : 'reversed'),
    reason && h('small', { class: 'aside' }, typed(reason)),
  ];
}

/** @param {Statement} statement */
async function statementCard({
  subscriber: { id: owner },
  items,
  opening,
  debits,
  credits,
  closing,
}) {
  const download = downloadButton(
    t('downloadCsv'),
    `/v1/subscribers/${owner}/statement`,
    chosenSpan(),
  );
  const undone = new Set(items.map((entry) => entry.reverses));
  /** @param {Entry} entry */
  const reverse = ({ kind, number, document_id: id }) =>
    ADJUSTMENTS.includes(kind) &&
    !undone.has(number) &&
    rowActions(linkButton(`/adjustments/${id}/reverse`, t('reverse'), 'small'));
  const list = await table(items, [
    [t('entry'), (entry) => describe(entry, undone.has(entry.number))],
    [t('date'), (entry) => dateText(entry.effective_at)],
    [t('charged'), ({ amount }) => compare(amount) >= 0 && figure(amount), 'number'],
    [t('credited'), ({ amount }) => compare(amount) < 0 && figure(magnitude(amount)), 'number'],
    figures(t('balance'), 'balance'),
    [t('actions'), reverse, 'tools'],
  ]);
  return card(
    { title: t('statement'), actions: [printButton('small'), download] },
    spanPicker(),
    items.length ? list : empty(t('noEntries')),
    facts([
      [t('broughtForward'), balance(opening)],
      [t('charged'), figure(debits)],
      [t('credited'), figure(credits)],
      [t('closingBalance'), balance(closing)],
    ]),
  );
}

/** @param {Subscriber} subscriber */
function detailsCard({ id, archived, account_number: account, phone, balance: owed }) {
  const base = `/subscribers/${id}`;
  return card(
    {},
    facts([
      [t('balance'), h('strong', { class: 'large' }, balance(owed))],
      [field('account_number'), code(account)],
      [field('phone'), code(phone)],
    ]),
    rowActions(
      linkButton(`${base}/edit`, t('edit'), 'small'),
      linkButton(`${base}/adjust`, t('adjust'), 'small'),
      linkButton(`${base}/tariff`, t('ownTariff'), 'small'),
      archived
        ? linkButton(`${base}/restore`, t('restore'), 'small')
        : linkButton(`${base}/archive`, t('archive'), 'small'),
    ),
  );
}

/** @type {Page} */
export async function subscriber({ id }) {
  const [statement, meters] = await Promise.all([
    /** @type {Promise<Statement>} */ (get(`/v1/subscribers/${id}/statement`, chosenSpan())),
    metersCard(id),
  ]);
  const actions = [
    linkButton(`/subscribers/${id}/pay`, t('takePayment'), 'primary'),
    linkButton(`/subscribers/${id}/read`, t('enterReading')),
  ];
  const element = page(
    { title: statement.subscriber.name, actions },
    statement.subscriber.archived && notice('warning', t('isArchived')),
    detailsCard(statement.subscriber),
    meters,
    await statementCard(statement),
  );
  element.prepend(h('div', { class: 'print-only' }, letterhead(t('statement'), spanText())));
  return element;
}
