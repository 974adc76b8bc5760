// The retry policy. A command is written down before it is sent, and sent again, unchanged and under
// the same key, until the server says that it is applied or refused. Nothing else is an outcome.
import { ApiError, bodyOf, get, request } from '../../shared/api/api.js';
import { me } from '../../shared/api/session.js';
/** @import { Problem, Receipt } from '../../shared/api/types.js' */

/**
 * @typedef {object} Command
 * @property {string} key
 * @property {string} path
 * @property {object} body
 * @property {string} form the address of the form that sent it
 * @property {string} title
 * @property {Record<string, string>} values what that form showed
 * @property {Record<string, string>} [opened] and what it first showed
 * @property {boolean} secret it holds a token, and so must not outlive the tab
 *
 * @typedef {{ applied: Record<string, string> } | { refused: Problem, stored: boolean }} Outcome
 * @typedef {{ isWatched: () => boolean, onUnknown: () => void }} Watcher
 */

const LONGEST_PAUSE_SECONDS = 15;

function prefix() {
  return `sanad.unconfirmed.${me().member.id}.`;
}

/**
 * This member's commands with no known outcome, from any tab, open or closed.
 * @returns {Command[]}
 */
export function unconfirmed() {
  return [localStorage, sessionStorage]
    .flatMap((storage) => Object.entries(storage))
    .filter(([name]) => name.startsWith(prefix()))
    .map(([, json]) => JSON.parse(json));
}

/** @param {Command} command */
function storageFor({ secret }) {
  return secret ? sessionStorage : localStorage;
}

/** @param {Command} command */
export function forget(command) {
  storageFor(command).removeItem(prefix() + command.key);
}

/**
 * What the server has recorded under its key; "pending" too if the server cannot say.
 * @param {Command} command
 * @returns {Promise<string>}
 */
export function stateOf({ key }) {
  return get(`/v1/operations/${key}`).then(
    ({ state }) => state,
    () => 'pending',
  );
}

/**
 * @param {Command} command
 * @returns {Promise<Outcome>} throws an ApiError while the outcome is unknown
 */
async function attempt({ key, path, body }) {
  try {
    const response = await request(path, {
      method: 'POST',
      headers: { 'Idempotency-Key': key, 'Content-Type': 'application/json', Prefer: 'wait=5' },
      body: JSON.stringify(body),
    });
    if (response.status !== 201) throw new ApiError(null);
    return { applied: await bodyOf(response) };
  } catch (error) {
    if (!(error instanceof ApiError) || error.problem?.action !== 'stop') throw error;
    /** @type {Receipt} */
    const receipt = await get(`/v1/operations/${key}`);
    return { refused: error.problem, stored: receipt.state === 'refused' };
  }
}

/**
 * @param {Command} command
 * @param {Watcher} watcher
 * @returns {Promise<Outcome | null>} null if the watcher left
 */
async function attemptUntilKnown(command, { isWatched, onUnknown }) {
  let pause = 1;
  do {
    try {
      const outcome = await attempt(command);
      return isWatched() ? outcome : null;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      onUnknown();
      const seconds = Math.max(pause, error.retryAfterSeconds);
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      pause = Math.min(pause * 2, LONGEST_PAUSE_SECONDS);
    }
  } while (isWatched());
  return null;
}

/**
 * @param {Command} command
 * @param {Watcher} watcher
 * @returns {Promise<Outcome | null>} null if the watcher left, and the command stays unconfirmed
 */
export async function deliver(command, watcher) {
  storageFor(command).setItem(prefix() + command.key, JSON.stringify(command));
  const outcome = await attemptUntilKnown(command, watcher);
  if (outcome) forget(command);
  return outcome;
}

/**
 * Takes the command's key on the server, so that no queued copy of it can be applied.
 * @param {Command} command
 * @param {Watcher} watcher
 * @returns {Promise<Outcome | null>} refused if it was too late; null if the watcher left
 */
export function withdraw(command, watcher) {
  return attemptUntilKnown({ ...command, path: '/v1/withdrawals', body: {} }, watcher);
}
