// Tables, which become stacked rows on a phone, and lists that come from the API a page at a time.
import { get, messageOf } from '../api/api.js';
import { t } from '../words/words.js';
import { fill, h } from './dom.js';
import { button, figure, notice } from './widgets.js';
/**
 * @import { Query } from '../api/api.js'
 * @import { Listing } from '../api/types.js'
 * @import { Child } from './dom.js'
 */

/**
 * @template T
 * @typedef {[title: string, cell: (item: T) => Child | Promise<Child>, look?: 'number' | 'tools' | 'wide']} Column
 */

const PAGE_SIZE = '25';

/**
 * @template {string} Name
 * @param {string} title
 * @param {Name} name
 * @returns {Column<Record<Name, string | null>>}
 */
export function figures(title, name) {
  return [title, (item) => figure(item[name]), 'number'];
}

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} items
 */
function rows(columns, items) {
  /** @param {T} item */
  const cells = (item) =>
    columns.map(async ([title, cell, look]) =>
      h('td', { class: look, 'data-title': title }, await cell(item)),
    );
  return Promise.all(items.map(async (item) => h('tr', {}, await Promise.all(cells(item)))));
}

/**
 * @template T
 * @param {T[]} items
 * @param {Column<T>[]} columns
 */
export async function table(items, columns) {
  const titles = columns.map(([title, , look]) =>
    h('th', { scope: 'col', class: look }, h('span', {}, title)),
  );
  const body = h('tbody', {}, await rows(columns, items));
  return h('table', {}, h('thead', {}, h('tr', {}, titles)), body);
}

/**
 * @template T
 * @param {string} path
 * @param {Query} query
 * @param {Column<T>[]} columns
 * @param {HTMLElement} whenEmpty
 */
export async function pagedTable(path, query, columns, whenEmpty) {
  /** @type {(cursor?: string) => Promise<Listing<T>>} */
  const fetchPage = (cursor) => get(path, { ...query, cursor, limit: PAGE_SIZE });
  const first = await fetchPage();
  if (first.items.length === 0) return whenEmpty;
  const element = await table(first.items, columns);
  const footer = h('div', { class: 'more' });

  /**
   * @param {string | null} cursor
   * @param {string} [failure]
   */
  function offer(cursor, failure) {
    const more = cursor && button(t('showMore'), () => void extend(cursor));
    fill(footer, failure && notice('danger', failure), more);
  }

  /** @param {string} cursor */
  async function extend(cursor) {
    fill(footer, t('loading'));
    try {
      const next = await fetchPage(cursor);
      const added = await rows(columns, next.items);
      element.tBodies[0].append(...added);
      added[0]?.querySelector('a')?.focus();
      offer(next.next_cursor);
    } catch (error) {
      offer(cursor, messageOf(error));
    }
  }

  offer(first.next_cursor);
  return h('div', {}, element, footer);
}
