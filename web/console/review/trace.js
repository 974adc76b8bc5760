// Everything known about one id.
import { get } from '../../shared/api/api.js';
import { idIn } from '../../shared/api/ids.js';
import { timeText } from '../../shared/format/dates.js';
import { code, h, typed } from '../../shared/ui/dom.js';
import { areComplete, control } from '../../shared/ui/fields.js';
import { figures, table } from '../../shared/ui/table.js';
import {
  badge,
  card,
  facts,
  link,
  linkButton,
  notice,
  page,
  rowActions,
} from '../../shared/ui/widgets.js';
import { explain, field, label } from '../../shared/words/words.js';
import { go } from '../frame/navigation.js';
import { t } from '../phrases.js';
/**
 * @import { Receipt, ReviewItem, Subscriber } from '../../shared/api/types.js'
 * @import { Column } from '../../shared/ui/table.js'
 * @import { Page } from '../frame/navigation.js'
 */

/**
 * @typedef {{ at: string, source: string, finding: string, detail: string | null }} Evidence
 * @typedef {object} Trace
 * @property {string} state
 * @property {string} [key]
 * @property {{ operation: string, member: string, arrived_at: string } | null} [command]
 * @property {{ code: string | null } | null} [outcome]
 * @property {{ id: string, state?: string } | null} [document]
 * @property {Subscriber | null} [subscriber]
 * @property {{ kind: string, debit: string, credit: string, amount: string,
 *   effective_at: string }[]} [entries]
 * @property {ReviewItem[]} [review]
 * @property {{ provider: string, state: string, evidence: Evidence[] }[]} [attempts]
 * @property {{ occasion: string, recipient: string, state: string }[]} [sms]
 * @property {{ provider: string, provider_reference: string, stated: string,
 *   result: string }[]} [reconciliation]
 */

/** @type {Record<string, string>} */
const DOCUMENTS = { payment: '/payments', invoice: '/invoices' };

/**
 * @template T
 * @param {string} title
 * @param {T[] | undefined} items
 * @param {Column<T>[]} columns
 */
async function section(title, items, columns) {
  return items?.length ? card({ title }, await table(items, columns)) : null;
}

/** @param {Trace} found */
async function whyRefused({ state, key }) {
  if (state !== 'refused') return null;
  /** @type {Receipt} */
  const { body } = await get(`/v1/operations/${key}`);
  return body && notice('danger', explain(body));
}

/** @param {Trace} found */
async function operationCard(found) {
  const { state, key, command, subscriber, document } = found;
  const list = state === 'applied' && DOCUMENTS[command?.operation.split('.')[0] ?? ''];
  const open = list && document && linkButton(`${list}/${document.id}`, t('openDocument'), 'small');
  return card(
    { title: label('operation', command?.operation ?? 'unknown'), actions: open },
    await whyRefused(found),
    facts([
      [t('state'), badge((state === 'applied' && document?.state) || state)],
      [t('sentBy'), typed(command?.member)],
      [t('arrivedAt'), command?.arrived_at && timeText(command.arrived_at)],
      [
        t('subscriber'),
        subscriber && link(`/subscribers/${subscriber.id}`, typed(subscriber.name)),
      ],
    ]),
    facts([[t('documentId'), code(key)]]),
  );
}

/** @param {Trace} found */
function sections({ entries, review, attempts = [], sms, reconciliation }) {
  return Promise.all([
    section(t('ledgerEntries'), entries, [
      [t('entry'), (entry) => label('entry', entry.kind)],
      [t('date'), (entry) => timeText(entry.effective_at)],
      [t('debit'), (entry) => label('account', entry.debit)],
      [t('credit'), (entry) => label('account', entry.credit)],
      figures(field('amount'), 'amount'),
    ]),
    section(t('review'), review, [
      [t('date'), (item) => timeText(item.arrived_at)],
      [
        t('state'),
        ({ resolution }) => (resolution ? badge(resolution) : link('/review', t('stillOpen'))),
      ],
      [field('reason'), (item) => typed(item.reason), 'wide'],
    ]),
    ...attempts.map(({ provider, state, evidence }) =>
      section(`${label('provider', provider)}: ${label('state', state)}`, evidence, [
        [t('date'), (one) => timeText(one.at)],
        [t('source'), (one) => label('source', one.source)],
        [t('finding'), (one) => label('finding', one.finding)],
        [t('details'), (one) => typed(one.detail), 'wide'],
      ]),
    ),
    section(t('textMessages'), sms, [
      [t('operation'), (message) => label('entry', message.occasion)],
      [field('phone'), (message) => code(message.recipient)],
      [t('state'), (message) => badge(message.state)],
    ]),
    section(t('reconciliation'), reconciliation, [
      [t('provider'), (line) => typed(label('provider', line.provider))],
      [field('provider_reference'), (line) => code(line.provider_reference)],
      [t('state'), (line) => badge(line.result)],
      figures(field('amount'), 'stated'),
    ]),
  ]);
}

/** @param {string} id */
async function findings(id) {
  /** @type {Trace} */
  const found = await get(`/v1/trace/${id}`);
  if (found.state === 'pending') return [notice('warning', t('nothingTraced'))];
  const record = h('pre', { dir: 'ltr', tabindex: '0' }, JSON.stringify(found, null, 2));
  return [
    await operationCard(found),
    ...(await sections(found)),
    card({}, h('details', {}, h('summary', {}, t('fullRecord')), record)),
  ];
}

/** @type {Page} */
export async function trace({ query }) {
  const id = idIn(query.get('id') ?? '');
  const box = control({ name: 'id', kind: 'code', value: id, hint: t('traceHint') });
  box.input.toggleAttribute('data-first', !id);
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (!areComplete([box])) return;
    if (idIn(box.read())) go('/trace', { id: idIn(box.read()) });
    else box.complain(t('idInvalid'));
  }
  const find = rowActions(h('button', { type: 'submit', class: 'button primary' }, t('traceIt')));
  return page(
    { title: t('trace') },
    card({}, h('form', { class: 'fields', novalidate: true, submit }, box.element, find)),
    id && (await findings(id)),
  );
}
