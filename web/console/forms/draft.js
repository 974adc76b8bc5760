// The open form's key and what is typed in it. It survives a reload, and ends with the visit.
import { newKey } from '../../shared/api/ids.js';

/**
 * @typedef {object} Draft
 * @property {string} form its address
 * @property {string} key
 * @property {Record<string, string>} values
 * @property {Record<string, string>} [opened] the values that it first showed
 * @property {string} [sentKey] the last key sent in this visit
 * @property {string} [refusedKey] the last key under which the books refused it
 */

const STORED = 'sanad.draft';

/**
 * @param {string} form
 * @returns {Draft}
 */
export function openDraft(form) {
  /** @type {Draft | null} */
  const kept = JSON.parse(sessionStorage.getItem(STORED) ?? 'null');
  return kept?.form === form ? kept : { form, key: newKey(), values: {} };
}

/** @param {Draft} draft */
export function keepDraft(draft) {
  sessionStorage.setItem(STORED, JSON.stringify(draft));
}

export function dropDraft() {
  sessionStorage.removeItem(STORED);
}
