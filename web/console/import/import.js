// Importing a sheet: first a dry run to compare with the paper book, then the same file for real.
import { ApiError, messageOf } from '../../shared/api/api.js';
import { today } from '../../shared/format/dates.js';
import { fill, h, typed } from '../../shared/ui/dom.js';
import { areComplete, choicesOf, control, readControls } from '../../shared/ui/fields.js';
import { table } from '../../shared/ui/table.js';
import {
  button,
  card,
  facts,
  figure,
  linkButton,
  loading,
  notice,
  page,
  rowActions,
  tabs,
} from '../../shared/ui/widgets.js';
import { label } from '../../shared/words/words.js';
import { t } from '../phrases.js';
import { sendSheet } from './sheets.js';
/**
 * @import { Query } from '../../shared/api/api.js'
 * @import { Field } from '../../shared/ui/fields.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 * @import { Page } from '../frame/navigation.js'
 * @import { Progress, Report } from './sheets.js'
 */

/** @typedef {keyof typeof COLUMNS} Kind */

const COLUMNS = {
  subscribers: [
    'account_number',
    'name',
    'phone',
    'serial',
    'last_reading',
    'opening_balance',
    'debit',
    'credit',
    'digits',
    'multiplier',
  ],
  readings: ['serial', 'account_number', 'reading', 'previous_reading', 'date', 'rollover'],
};

/**
 * What is needed only when an error asks for it.
 * @param {Kind} kind
 * @returns {Field[]}
 */
function rareFields(kind) {
  return [
    {
      name: 'encoding',
      value: 'auto',
      choices: choicesOf('sheet', 'auto', 'windows-1256', 'utf-16'),
    },
    { name: 'decimal_mark', value: 'auto', choices: choicesOf('sheet', 'auto', 'point', 'comma') },
    { name: 'date_order', value: 'auto', choices: choicesOf('sheet', 'auto', 'dmy', 'mdy') },
    ...COLUMNS[kind].map(
      (column, place) =>
        /** @type {Field} */ ({
          name: `header.${place}`,
          label: t('headerOf', { column: label('column', column) }),
          optional: true,
          half: true,
          hint: place === 0 ? t('headerHint') : undefined,
        }),
    ),
    { name: 'allow_lookalikes', kind: 'flag', optional: true },
  ];
}

/**
 * @param {Kind} kind
 * @param {Record<string, string>} values
 * @returns {Query}
 */
function queryOf(kind, values) {
  const chosen = ['encoding', 'decimal_mark', 'date_order'].filter(
    (name) => values[name] !== 'auto',
  );
  return Object.fromEntries([
    ['date', values.date],
    ['allow_lookalikes', values.allow_lookalikes && 'true'],
    ...chosen.map((name) => [name, values[name]]),
    ...COLUMNS[kind].map((column, place) => [`${column}_column`, values[`header.${place}`]]),
  ]);
}

/** @param {Report} report */
function findings({ state, rows, totals, present, columns, ignored_columns: ignored }) {
  /** @type {Fact[]} */
  const sums = Object.entries(totals ?? {}).map(([name, sum]) => [
    label('total', name),
    figure(String(sum)),
  ]);
  /** @type {Fact[]} */
  const headers = Object.entries(columns).map(([name, header]) => [
    label('column', name),
    typed(header),
  ]);
  return [
    facts([
      [t('rows'), String(rows)],
      ...sums,
      [t('alreadyPresent'), present > 0 && String(present)],
    ]),
    state === 'rejected' && h('p', { class: 'hint' }, t('totalsIncomplete')),
    headers.length > 0 && h('h3', {}, t('columnsFound')),
    facts([...headers, [t('columnsIgnored'), typed(ignored.join(' · '))]]),
  ];
}

/** @param {Report} report */
function errorsTable({ errors }) {
  return table(errors, [
    [t('row'), ({ row }) => (row ? t('rowNumber', { row }) : t('wholeFile'))],
    [t('column'), ({ column }) => typed(column)],
    [t('value'), ({ value }) => typed(value)],
    [t('whatIsWrong'), ({ detail }) => detail, 'wide'],
  ]);
}

/**
 * @param {Report} report
 * @param {() => void} proceed imports the file that was checked
 */
function verdict({ state, total, refused, error_count: count, action, detail }, proceed) {
  if (state === 'rejected')
    return [notice('danger', t('sheetRejected', { count }), ' ', t('seeSheetOptions'))];
  if (state === 'checked' && total === 0) return [notice('info', t('sheetAlreadyIn'))];
  if (state === 'checked')
    return [
      notice('good', t('sheetClean')),
      rowActions(button(t('importNow'), proceed, 'primary')),
    ];
  if (action === 'stop') return [notice('danger', detail)];
  if (state !== 'imported') return interruption(proceed, detail);
  if (refused > 0) return [notice('warning', t('sheetPartlyIn', { count: refused }))];
  return [
    notice('good', t('sheetImported')),
    rowActions(linkButton('/subscribers', t('subscribers'))),
  ];
}

/**
 * @param {() => void} proceed
 * @param {string} [cause]
 */
function interruption(proceed, cause) {
  const resume = button(t('resumeImport'), proceed, 'primary');
  return [notice('warning', t('sheetInterrupted'), ' ', cause), rowActions(resume)];
}

/** @param {Progress} progress */
function progressBar({ total, applied, refused }) {
  const bar = h('progress', { max: String(total), value: String(applied + refused) });
  return card({}, h('label', {}, t('importing', { done: applied + refused, total }), bar));
}

/**
 * @param {Kind} kind
 * @param {ArrayBuffer} file
 * @param {Query} query
 * @param {{ inputs: HTMLFieldSetElement, result: HTMLElement }} view
 */
async function run(kind, file, query, view) {
  const proceed = () => void run(kind, file, { ...query, dry_run: '' }, view);
  view.inputs.disabled = true;
  fill(view.result, loading());
  try {
    const report = await sendSheet(kind, file, query, (progress) => {
      if (progress.state === 'running') fill(view.result, progressBar(progress));
    });
    const details = report.state !== 'running' && report.columns && findings(report);
    const errors = report.errors?.length > 0 && card({}, await errorsTable(report));
    fill(
      view.result,
      verdict(report, proceed),
      errors,
      details && card({ title: t('inTheFile') }, details),
    );
  } catch (error) {
    const unknown = !query.dry_run && error instanceof ApiError && error.problem?.action !== 'stop';
    fill(view.result, unknown ? interruption(proceed) : notice('danger', messageOf(error)));
  }
  view.inputs.disabled = false;
  view.result.focus();
}

/** @type {Page} */
export async function importSheet({ query }) {
  const kind = query.has('readings') ? 'readings' : 'subscribers';
  const file = control({ name: 'file', kind: 'file', hint: t(`${kind}SheetHint`) });
  const date = control({
    name: 'date',
    kind: 'day',
    optional: true,
    max: today(),
    hint: t(`${kind}DateHint`),
  });
  const rare = rareFields(kind).map((field) => control(field));
  const options = h(
    'div',
    { class: 'fields' },
    rare.map(({ element }) => element),
  );
  const inputs = h(
    'fieldset',
    { class: 'fields' },
    file.element,
    date.element,
    h('details', {}, h('summary', {}, t('sheetOptions')), options),
    rowActions(h('button', { type: 'submit', class: 'button primary' }, t('checkSheet'))),
  );
  const result = h('div', { class: 'result', tabindex: '-1' });

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const chosen = file.input.files?.[0];
    if (!areComplete([file, date]) || !chosen) return;
    // Read once, so that what is imported is what was checked.
    const bytes = await chosen.arrayBuffer().catch(() => null);
    if (!bytes) return file.complain(t('fileChanged'));
    const settings = queryOf(kind, readControls([date, ...rare]));
    void run(kind, bytes, { ...settings, dry_run: 'true' }, { inputs, result });
  }

  // Emptied first, or choosing the same file after mending it would change nothing.
  file.input.addEventListener('click', () => (file.input.value = ''));
  return page(
    { title: t('import'), lead: t('importMeans') },
    tabs(kind === 'readings' ? '/import?readings' : '/import', [
      ['/import', t('subscribers')],
      ['/import?readings', t('roundOfReadings')],
    ]),
    h(
      'section',
      { class: 'card' },
      h('form', { novalidate: true, submit, input: () => fill(result) }, inputs),
    ),
    result,
  );
}
