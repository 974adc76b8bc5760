// Documents name people by id. Each is fetched once for a page, however often it appears.
import { ApiError, get } from '../../shared/api/api.js';
import { typed } from '../../shared/ui/dom.js';
import { balance, link } from '../../shared/ui/widgets.js';
import { t } from '../phrases.js';
/**
 * @import { Member, Subscriber } from '../../shared/api/types.js'
 * @import { Fact } from '../../shared/ui/widgets.js'
 */

/** @type {Map<string, Promise<unknown>>} */
const known = new Map();

export function forgetNames() {
  known.clear();
}

/**
 * @template T
 * @param {string} path
 */
function once(path) {
  if (!known.has(path)) {
    const answer = get(path);
    answer.catch(() => known.delete(path));
    known.set(path, answer);
  }
  return /** @type {Promise<T>} */ (known.get(path));
}

/**
 * @param {string} id
 * @returns {Promise<Subscriber>}
 */
export function subscriberOf(id) {
  return once(`/v1/subscribers/${id}`);
}

/**
 * @param {string} id
 * @returns {Promise<Member>}
 */
export function memberOf(id) {
  return once(`/v1/members/${id}`);
}

/** @param {string} id */
export async function memberName(id) {
  return typed((await memberOf(id)).name);
}

/**
 * A refused request may name a subscriber who does not exist.
 * @param {string} id
 */
export async function subscriberLink(id) {
  try {
    return link(`/subscribers/${id}`, typed((await subscriberOf(id)).name));
  } catch (error) {
    if (error instanceof ApiError && error.problem?.status === 404) return t('unknownSubscriber');
    throw error;
  }
}

/**
 * Whose account a form is about to change.
 * @param {string} id
 * @returns {Promise<Fact[]>}
 */
export async function aboutSubscriber(id) {
  return [
    [t('subscriber'), await subscriberLink(id)],
    [t('balance'), balance((await subscriberOf(id)).balance)],
  ];
}
