// A new station, and what happens in it away from the console.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';

export const API = process.env.SANAD_URL ?? '';
const ZONE = 'Asia/Aden';

/** @param {string[]} words */
function sanad(...words) {
  return JSON.parse(execFileSync('sanad', [...words, '--json'], { encoding: 'utf8' }));
}

/**
 * A day of the month before this one, at the station. Day 0 is that month's last.
 * @param {number} number
 */
export function dayOfLastMonth(number) {
  const date = new Date(new Date().toLocaleDateString('sv', { timeZone: ZONE }));
  if (number === 0) date.setUTCDate(0);
  else date.setUTCMonth(date.getUTCMonth() - 1, number);
  return date.toISOString().slice(0, 10);
}

export class Station {
  /** @param {string} name */
  constructor(name) {
    const place = ['--currency', 'YER', '--timezone', ZONE, '--country', 'YE'];
    this.manager = sanad('station', 'create', '--name', name, ...place);
    const id = this.manager.station_id;
    this.collector = sanad(
      'member',
      'add',
      '--station',
      id,
      '--name',
      'سالم',
      '--role',
      'collector',
    );
  }

  /**
   * @param {string} path
   * @param {string} token
   */
  async get(path, token = this.manager.token) {
    const response = await fetch(API + path, { headers: { Authorization: `Bearer ${token}` } });
    return response.json();
  }

  /**
   * @param {'manager' | 'collector'} member
   * @param {string} path
   * @param {object} body
   * @param {string} key
   */
  async post(member, path, body, key = randomUUID()) {
    const response = await fetch(API + path, {
      method: 'POST',
      headers: {
        Authorization: `Bearer ${this[member].token}`,
        'Idempotency-Key': key,
        Prefer: 'wait=30',
      },
      body: JSON.stringify(body),
    });
    return response.json();
  }

  /** @param {string} account its number */
  async subscriber(account) {
    const { items } = await this.get('/v1/subscribers');
    return items.find(
      (/** @type {{ account_number: string }} */ one) => one.account_number === account,
    );
  }

  /**
   * @param {'payments' | 'invoices'} list
   * @param {string} account
   */
  async documents(list, account) {
    const { id } = await this.subscriber(account);
    return (await this.get(`/v1/${list}?subscriber_id=${id}`)).items;
  }
}
