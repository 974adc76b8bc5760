// Addresses live in the fragment, so the server needs no routes and a reload keeps its place.
import { address } from '../../shared/api/api.js';
/** @import { Query } from '../../shared/api/api.js' */

/**
 * What a page is given, and what it gives back.
 * @typedef {{ id: string, query: URLSearchParams }} Visit
 * @typedef {(visit: Visit) => Promise<HTMLElement>} Page
 */

let news = '';

export function here() {
  const [path, search] = location.hash.slice(1).split(/\?(.*)/s);
  return { path: path || '/', query: new URLSearchParams(search) };
}

/**
 * @param {string} path
 * @param {Query} query
 */
export function go(path, query = {}) {
  location.hash = address(path, query);
}

/**
 * Leaves a finished form, which Back then skips.
 * @param {string} path
 * @param {string} message for the next page to show
 */
export function moveOn(path, message) {
  news = message;
  location.replace(`#${path}`);
}

export function takeNews() {
  const message = news;
  news = '';
  return message;
}

export function redraw() {
  dispatchEvent(new Event('redraw'));
}
