// Who is signed in. The token outlives the tab only if its owner asks.
/** @import { Me } from './types.js' */

const STORED = 'sanad.token';

/** @type {Me | null} */
let current = null;

export function token() {
  return sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED);
}

/**
 * @param {string} secret
 * @param {boolean} remember
 */
export function keepToken(secret, remember) {
  (remember ? localStorage : sessionStorage).setItem(STORED, secret);
}

/** @param {Me} who */
export function begin(who) {
  current = who;
}

/**
 * Unconfirmed commands stay, for their sender's return.
 * @param {string} reason what to say on the sign-in page
 */
export function signOut(reason = '') {
  current = null;
  sessionStorage.removeItem(STORED);
  localStorage.removeItem(STORED);
  dispatchEvent(new CustomEvent('signedout', { detail: reason }));
}

export function me() {
  if (!current) throw new Error('nobody is signed in');
  return current;
}
