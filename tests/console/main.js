// The month twice at once: in Arabic on a phone, and in English on a desktop.
import { chromium } from 'playwright-core';
import { HOST, Manager, PATIENCE_MS } from './manager.js';
import { MONTH } from './month.js';
import { startSilentProvider } from './silent-provider.js';
import { Station } from './station.js';

const tally = { passed: 0, failed: 0 };
const stopProvider = await startSilentProvider();
const browser = await chromium.launch({
  executablePath: process.env.SANAD_CHROMIUM,
  args: [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`,
    '--no-proxy-server',
    '--no-first-run',
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
});

/**
 * @param {'ar' | 'en'} language
 * @param {{ width: number, height: number }} viewport
 */
async function live(language, viewport) {
  // Far from the station, where its midnight is the day before.
  const page = await browser.newPage({
    locale: language,
    viewport,
    timezoneId: 'Pacific/Honolulu',
  });
  page.setDefaultTimeout(PATIENCE_MS);
  const manager = new Manager(page, language);
  const station = new Station(language === 'ar' ? 'محطة النور' : 'Al-Noor Power');
  let broken = false;
  for (const [title, chapter] of Object.entries(MONTH)) {
    try {
      if (!broken) await chapter(manager, station);
    } catch (error) {
      broken = true;
      console.log(error, page.url(), await page.locator('body').innerText(), manager.complaints);
    }
    tally[broken ? 'failed' : 'passed']++;
    console.log(`${broken ? 'FAILED' : 'ok    '} ${language}: ${title}`);
  }
}

try {
  await Promise.all([
    live('ar', { width: 360, height: 740 }),
    live('en', { width: 1280, height: 800 }),
  ]);
} finally {
  await browser.close();
  stopProvider();
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed ? 1 : 0;
