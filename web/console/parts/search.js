// Finding a subscriber as the manager types.
import { address, messageOf } from '../../shared/api/api.js';
import { code, fill, h, typed } from '../../shared/ui/dom.js';
import { pagedTable } from '../../shared/ui/table.js';
import { badge, balance, card, empty, link, linkButton, notice } from '../../shared/ui/widgets.js';
import { field } from '../../shared/words/words.js';
import { here } from '../frame/navigation.js';
import { t } from '../phrases.js';
/**
 * @import { Subscriber } from '../../shared/api/types.js'
 * @import { Column } from '../../shared/ui/table.js'
 */

const TYPING_PAUSE_MS = 200;

/**
 * @param {(id: string) => string} destination where choosing a subscriber leads
 * @returns {Column<Subscriber>[]}
 */
export function subscriberColumns(destination = (id) => `/subscribers/${id}`) {
  return [
    [
      t('subscriber'),
      (one) => [link(destination(one.id), typed(one.name)), one.archived && badge('archived')],
    ],
    [field('account_number'), (one) => code(one.account_number)],
    [field('phone'), (one) => code(one.phone)],
    [t('balance'), (one) => balance(one.balance), 'number'],
  ];
}

/** @param {(id: string) => string} [destination] */
export async function subscriberSearch(destination) {
  const { path, query } = here();
  const results = h('div');
  let timer = 0;
  let ownHash = location.hash;
  const input = h('input', {
    type: 'search',
    name: 'q',
    value: query.get('q') ?? '',
    maxlength: '200',
    autocomplete: 'off',
    placeholder: t('searchBy'),
    'aria-label': t('searchBy'),
    'data-first': true,
    input() {
      clearTimeout(timer);
      timer = setTimeout(search, TYPING_PAUSE_MS);
    },
  });

  async function search() {
    const q = input.value.trim();
    const add = linkButton('/subscribers/new', t('addSubscriber'));
    const none = empty(t(q ? 'noMatches' : 'noSubscribers'), add);
    const list = await pagedTable(
      '/v1/subscribers',
      { q },
      subscriberColumns(destination),
      none,
    ).catch((error) => notice('danger', messageOf(error)));
    if (q !== input.value.trim()) return; // a later search has overtaken this one
    fill(results, list);
    // A match may just have been opened: the address changes before this page is taken away.
    if (!results.isConnected || location.hash !== ownHash) return;
    history.replaceState(null, '', `#${address(path, { q })}`);
    ownHash = location.hash;
  }

  /**
   * Enter opens the only match, so a counter needs no mouse.
   * @param {Event} event
   */
  async function submit(event) {
    event.preventDefault();
    clearTimeout(timer);
    await search();
    const matches = results.querySelectorAll('tbody tr');
    if (matches.length === 1 && results.isConnected) matches[0].querySelector('a')?.click();
  }

  await search();
  return card({}, h('form', { role: 'search', class: 'search', submit }, input), results);
}
