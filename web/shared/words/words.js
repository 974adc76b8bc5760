// The language in use, and the catalogues' text in it.
import { FIELDS } from './fields.js';
import { LABELS } from './labels.js';
import { COMMON } from './phrases.js';
import { REFUSALS } from './refusals.js';
/** @import { Problem } from '../api/types.js' */

/** @typedef {keyof typeof FIELDS} FieldName */

const STORED = 'sanad.language';

export function language() {
  return (localStorage.getItem(STORED) ?? navigator.language).startsWith('ar') ? 'ar' : 'en';
}

export function switchLanguage() {
  localStorage.setItem(STORED, language() === 'ar' ? 'en' : 'ar');
}

/** Western digits and the Gregorian calendar in both, as on a meter and a bank's slip. */
export function locale() {
  return language() === 'ar' ? 'ar-u-nu-latn-ca-gregory' : 'en-GB';
}

/**
 * @param {Record<string, string[]>} catalogue
 * @param {string} key
 */
function lookUp(catalogue, key) {
  return Object.hasOwn(catalogue, key) ? catalogue[key][language() === 'ar' ? 1 : 0] : undefined;
}

/**
 * Makes an app's `t`, which gives a phrase in the language in use. Each value is wrapped in
 * Unicode's isolates, so its direction cannot disturb the sentence's.
 * @template {string} Phrase
 * @param {Record<Phrase, string[]>} phrases
 * @returns {(phrase: Phrase, values?: Record<string, string | number>) => string}
 */
export function translator(phrases) {
  return (phrase, values = {}) => {
    const text = lookUp(phrases, phrase) ?? phrase;
    return text.replace(/\{(\w+)\}/g, (_, name) => `\u2068${values[name]}\u2069`);
  };
}

export const t = translator(COMMON);

/**
 * One of the API's closed sets of words. "sms" stands for every "sms.…" that has no entry, and a
 * word newer than this page is shown as it came.
 * @param {keyof typeof LABELS} set
 * @param {string} word
 */
export function label(set, word) {
  return lookUp(LABELS[set], word) ?? lookUp(LABELS[set], word.split('.')[0]) ?? word;
}

/** @param {FieldName} name */
export function field(name) {
  return anyField(name);
}

/** @param {string} name */
export function anyField(name) {
  return lookUp(FIELDS, name) ?? name;
}

/**
 * The server's own sentence, unless that speaks of the API where a manager sees a form.
 * @param {Pick<Problem, 'code' | 'detail' | 'field'>} problem
 */
export function explain({ code, detail, field: name }) {
  const sentence = name ? detail.replace(name, t('quoted', { text: anyField(name) })) : detail;
  return lookUp(REFUSALS, code) ?? sentence;
}
