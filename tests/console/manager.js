// A manager at a browser, who finds things by the words on the screen.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { PHRASES } from '../../web/console/phrases.js';
import { FIELDS } from '../../web/shared/words/fields.js';
import { LABELS } from '../../web/shared/words/labels.js';
import { REFUSALS } from '../../web/shared/words/refusals.js';
import { API } from './station.js';
/** @import { Locator, Page } from 'playwright-core' */

/** The browser maps this name to loopback, and treats it as any plain HTTP address: insecure. */
export const HOST = 'station.test';
export const PATIENCE_MS = 30_000;

/** @type {Record<string, string[]>} */
const WORDS = { ...FIELDS, ...REFUSALS, ...PHRASES };
/** @type {Record<string, Record<string, string[]>>} */
const SETS = LABELS;

/**
 * @param {() => Promise<unknown>} condition
 * @param {string} what
 */
export async function eventually(condition, what) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await pause(50);
  }
}

/** Runs in the browser. What is wrong with the page as drawn. */
function flaws() {
  const unlabelled = [...document.querySelectorAll('input')].filter(
    (input) => !input.hidden && !input.labels?.length && !input.ariaLabel,
  );
  return [
    ...unlabelled.map((input) => `${input.name} has no label`),
    document.documentElement.scrollWidth > innerWidth && 'it scrolls sideways',
    document.body.innerText.match(/undefined|NaN|\bnull\b|\[object|\{\w+\}/)?.[0],
  ].filter(Boolean);
}

export class Manager {
  /**
   * @param {Page} page
   * @param {'ar' | 'en'} language
   */
  constructor(page, language) {
    this.page = page;
    this.language = language;
    this.main = page.locator('main');
    /** @type {string[]} Script errors, policy violations and requests to anywhere else. */
    this.complaints = [];
    /** @type {string[]} The key of each command sent. */
    this.keys = [];
    page.on('pageerror', (error) => this.complaints.push(String(error.stack)));
    page.on('console', (message) => {
      // Chromium logs every refusal and every cut connection, and the story has both.
      const told = /^Failed to load/.test(message.text()) && /\/v1\//.test(message.location().url);
      if (!told) this.complaints.push(message.text());
    });
    page.on('request', (request) => {
      if (!request.url().includes(`//${HOST}:`)) this.complaints.push(request.url());
      const key = request.headers()['idempotency-key'];
      if (key) this.keys.push(key);
    });
  }

  /** @param {string} name of a phrase, a refusal or a field, or of a label as "set:word" */
  word(name) {
    const [set, member] = name.split(':');
    const pair = member ? SETS[set][member] : WORDS[name];
    return pair[this.language === 'ar' ? 1 : 0];
  }

  async arrive() {
    await this.page.goto(API.replace('127.0.0.1', HOST));
  }

  /** @param {string} token */
  async signIn(token) {
    await this.fill({ token });
    await this.control('signIn').click();
  }

  /** Checks what every page must get right. */
  async look() {
    assert.deepEqual(await this.page.evaluate(flaws), [], this.page.url());
  }

  /**
   * Does something that leads to another page, and waits for that page.
   * @param {() => Promise<unknown>} act
   */
  async move(act) {
    const old = await this.main.elementHandle();
    await act();
    await this.page.waitForFunction(
      (left) => !left?.isConnected && document.querySelector('main h1'),
      old,
    );
    await this.look();
  }

  /** @param {string} name of a section, or of a button in the menu */
  async menu(name) {
    if (await this.page.locator('.toggle').isVisible()) await this.page.locator('.toggle').click();
    await this.follow(name, this.page.locator('nav'));
  }

  /**
   * @param {string} name
   * @param {Locator} within
   */
  control(name, within = this.main) {
    return within
      .locator('a, button')
      .and(within.getByText(this.word(name), { exact: true }))
      .first();
  }

  /**
   * @param {string} name of a link or a button that leads to another page
   * @param {Locator} [within]
   */
  follow(name, within) {
    return this.move(() => this.control(name, within).click());
  }

  /** @param {string} text */
  row(text) {
    return this.main.locator('tbody tr', { hasText: text });
  }

  /** @param {string} text that only one subscriber matches */
  async choose(text) {
    await this.main.getByRole('searchbox').fill(text);
    await this.move(() => this.page.keyboard.press('Enter'));
  }

  /** @param {string} text */
  async open(text) {
    await this.menu('subscribers');
    await this.choose(text);
  }

  /** @param {Record<string, string | true>} values true ticks a box */
  async fill(values) {
    for (const [name, value] of Object.entries(values)) {
      const input = this.main.locator(`input[name="${name}"]`);
      if (value === true) await input.check();
      else if ((await input.count()) > 1)
        await input.and(this.page.locator(`[value="${value}"]`)).check();
      else await input.fill(value);
    }
  }

  get submitButton() {
    return this.main.locator('button[type=submit]');
  }

  /**
   * Fills the open form, sends it, and waits to be told that it is done.
   * @param {Record<string, string | true>} values
   */
  async send(values = {}) {
    await this.fill(values);
    await this.move(() => this.submitButton.click());
    await this.page.locator('.news .good').waitFor();
  }

  /**
   * @param {string} text
   * @param {Locator} within
   */
  async sees(text, within = this.page.locator('body')) {
    await within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** @param {string} name */
  reads(name) {
    return this.sees(this.word(name));
  }

  /**
   * The figure under a label.
   * @param {string} name
   */
  async figure(name) {
    const term = this.page.getByText(this.word(name), { exact: true });
    return this.main.locator('dl > div', { has: term }).locator('.figure').first().innerText();
  }

  /** @param {string} csv */
  async checkSheet(csv) {
    const file = { name: 'sheet.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) };
    await this.main.locator('[type=file]').setInputFiles(file);
    await this.submitButton.click();
  }

  /** @param {string} name of its button */
  async download(name) {
    const [file] = await Promise.all([
      this.page.waitForEvent('download'),
      this.control(name).click(),
    ]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') };
  }
}
