// An export needs the token, so it is fetched and then handed to the browser as a file.
import { ApiError, address, messageOf, request } from '../../shared/api/api.js';
import { fill, h } from '../../shared/ui/dom.js';
import { button } from '../../shared/ui/widgets.js';
/** @import { Query } from '../../shared/api/api.js' */

const KEPT_MS = 60_000;

/**
 * @param {string} path
 * @param {Query} query
 */
async function save(path, query) {
  const response = await request(address(path, { format: 'csv', ...query }), { signal: null });
  const file = await response.blob().catch(() => Promise.reject(new ApiError(null)));
  const name = response.headers.get('Content-Disposition')?.match(/filename="(.+)"/)?.[1];
  const href = URL.createObjectURL(file);
  h('a', { href, download: name ?? true }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/**
 * @param {string} text
 * @param {string} path of a list or a report
 * @param {Query} query
 * @param {'' | 'small'} look
 */
export function downloadButton(text, path, query = {}, look = 'small') {
  const failure = h('span', { class: 'error', role: 'alert' });
  const trigger = button(text, () => void run(), look);
  async function run() {
    if (trigger.ariaBusy === 'true') return;
    trigger.ariaBusy = 'true';
    fill(failure, await save(path, query).then(() => '', messageOf));
    trigger.ariaBusy = 'false';
  }
  return h('span', { class: 'download' }, trigger, failure);
}
