// Requests to the public API.
import { explain, language, t } from '../words/words.js';
import { signOut, token } from './session.js';
/** @import { Listing, Problem } from './types.js' */

/** @typedef {Record<string, string | null | undefined>} Query */

const PATIENCE_MS = 60_000;

/** A request that did not succeed. Without a `problem`, nothing is known of what became of it. */
export class ApiError extends Error {
  /**
   * @param {Problem | null} problem
   * @param {number} retryAfterSeconds
   */
  constructor(problem, retryAfterSeconds = 0) {
    super(problem ? explain(problem) : t('unreachable'));
    this.problem = problem;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** @returns {never} */
function unanswered() {
  throw new ApiError(null);
}

/**
 * A proxy's error page is no verdict of Sanad's, whatever its status.
 * @param {Response} response
 */
async function errorOf(response) {
  const body = await response.json().catch(() => null);
  const problem = body?.code && body.action ? body : null;
  return new ApiError(problem, Number(response.headers.get('Retry-After')) || 0);
}

/**
 * @param {string} path
 * @param {RequestInit & { headers?: Record<string, string> }} options
 */
export async function request(path, options = {}) {
  const secret = token();
  const response = await fetch(path, {
    cache: 'no-store',
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...options,
    headers: {
      Authorization: `Bearer ${secret}`,
      'Accept-Language': language(),
      ...options.headers,
    },
  }).catch(unanswered);
  if (response.ok) return response;
  const error = await errorOf(response);
  if (error.problem?.action === 'wait' && secret && secret === token()) signOut(error.message);
  throw error;
}

/**
 * @param {string} path
 * @param {Query} query empty values are left out
 */
export function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value ? [`${name}=${encodeURIComponent(value)}`] : [],
  );
  return pairs.length ? `${path}?${pairs.join('&')}` : path;
}

/** @param {Response} response */
export function bodyOf(response) {
  return response.json().catch(unanswered);
}

/**
 * @template T
 * @param {string} path
 * @param {Query} query
 * @returns {Promise<T>}
 */
export async function get(path, query = {}) {
  return bodyOf(await request(address(path, query)));
}

/**
 * Every page of a list that is known to be short.
 * @template T
 * @param {string} path
 * @param {Query} query
 * @returns {Promise<T[]>}
 */
export async function getAll(path, query = {}) {
  /** @type {Listing<T>} */
  const { items, next_cursor: cursor } = await get(path, { ...query, limit: '1000' });
  return cursor ? items.concat(await getAll(path, { ...query, cursor })) : items;
}

/** @param {unknown} error */
export function messageOf(error) {
  if (error instanceof ApiError) return error.message;
  reportError(error);
  return t('consoleFault');
}
