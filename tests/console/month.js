// A month at a station, at 300 a kWh and 1,000 a meter. Each chapter builds on those before it.
import assert from 'node:assert/strict';
import { HOST, eventually } from './manager.js';
import { dayOfLastMonth as day } from './station.js';
/**
 * @import { Manager } from './manager.js'
 * @import { Station } from './station.js'
 */

/** @typedef {(manager: Manager, station: Station) => Promise<void>} Chapter */

const MARKUP = '<img src=x onerror=alert(1)> & "أولاده"';
const SHEET = `رقم الحساب,الاسم,meter serial,last reading,digits,opening balance
00A,أحمد علي,MTR-A,1200,,5000
00B,بلقيس حسن,MTR-B,99980,5,-2000
00E,إيمان سعيد,MTR-E1,100,,3000
00E,إيمان سعيد,MTR-E2,200,,
00F,فؤاد ناصر,MTR-F,0,,7000
`;

/**
 * @param {Manager} manager
 * @param {string} serial
 * @param {Record<string, string | true>} values
 */
async function read(manager, serial, values) {
  await manager.open(serial);
  await manager.follow('enterReading');
  await manager.main.getByLabel(serial).check();
  await manager.send({ read_at: day(10), ...values });
}

/**
 * @param {Manager} manager
 * @param {string} account
 */
async function openPayment(manager, account) {
  await manager.menu('payments');
  await manager.follow('takePayment');
  await manager.choose(account);
}

/** @type {Record<string, Chapter>} */
export const MONTH = {
  async 'only a manager signs in, on plain HTTP'(manager, station) {
    await manager.arrive();
    assert.equal(await manager.page.evaluate(() => isSecureContext), false);
    await manager.signIn('a-token-that-nobody-has');
    await manager.reads('UNAUTHENTICATED');
    await manager.signIn(station.collector.token);
    await manager.reads('managersOnly');
    await manager.signIn(station.manager.token);
    await manager.reads('firstSteps');
    const direction = await manager.page.locator('html').getAttribute('dir');
    assert.equal(direction, manager.language === 'ar' ? 'rtl' : 'ltr');
  },

  async 'a bad field is pointed out, and its key is used again'(manager, station) {
    await manager.follow('newTariff');
    await manager.submitButton.click();
    await manager.reads('fieldNeeded');
    await manager.fill({ price_per_kwh: '٣٠٠', fixed_fee: '1,000' });
    await manager.submitButton.click();
    await manager.main.locator('[name=fixed_fee][aria-invalid=true]:focus').waitFor();
    await manager.send({ fixed_fee: '1000' });
    await manager.reads('state:in_force');
    const [tariff] = (await station.get('/v1/tariffs')).items;
    assert.deepEqual(manager.keys, [tariff.id, tariff.id]);
    assert.equal(tariff.price_per_kwh, '300');
  },

  async 'a sheet is checked, mended and imported once'(manager, station) {
    await manager.menu('import');
    await manager.fill({ date: day(1) });
    await manager.checkSheet(SHEET.replace('7000', 'seven'));
    await manager.sees('opening balance', manager.row('seven'));
    assert.equal(await manager.control('importNow').count(), 0);
    await manager.checkSheet(SHEET);
    await manager.reads('sheetClean');
    await manager.look();
    assert.equal(await manager.figure('total:debt'), '15,000.00');
    assert.equal(await manager.figure('total:credit'), '2,000.00');
    assert.deepEqual((await station.get('/v1/subscribers')).items, []);
    await manager.control('importNow').dblclick();
    await manager.reads('sheetImported');
    await manager.checkSheet(SHEET);
    await manager.reads('sheetAlreadyIn');
    assert.equal((await station.get('/v1/subscribers')).items.length, 4);
  },

  async 'a name that looks like markup stays text'(manager, station) {
    for (const [name, letter, start] of [
      [MARKUP, 'C', '4000'],
      ['داود', 'D', '2000'],
    ]) {
      await manager.menu('subscribers');
      await manager.follow('addSubscriber');
      await manager.send({ name, account_number: `00${letter}`, phone: '771234567' });
      assert.equal(await manager.main.locator('h1').innerText(), name);
      assert.equal(await manager.main.locator('img').count(), 0);
      await manager.follow('addMeter');
      await manager.send({ serial: `MTR-${letter}`, initial_reading: start, digits: '٦' });
    }
    await manager.follow('edit');
    await manager.send({ name: 'داود قاسم', phone: '' });
    const { name, phone } = await station.subscriber('00D');
    assert.deepEqual([name, phone], ['داود قاسم', null]);
  },

  async "a form left open undoes nobody else's change"(manager, station) {
    const { id } = await station.subscriber('00D');
    await manager.follow('edit');
    await station.post('manager', `/v1/subscribers/${id}/edit`, { phone: '+967770000001' });
    await manager.page.reload();
    await manager.submitButton.waitFor();
    await manager.send({ name: 'داود علي قاسم' });
    const { name, phone } = await station.subscriber('00D');
    assert.deepEqual([name, phone], ['داود علي قاسم', '+967770000001']);
    await station.post('manager', `/v1/subscribers/${id}/edit`, { name: 'داود قاسم', phone: '' });
  },

  async 'meters are read, turn over, are replaced and are corrected'(manager, station) {
    await read(manager, 'MTR-A', { reading: '1250' });
    assert.equal(await manager.figure('totalDue'), '21,000.00');
    await manager.sees('10 ', manager.main.locator('.letterhead'));
    await read(manager, 'MTR-B', { reading: '30', rollover: true });
    assert.equal(await manager.figure('earlierCredit'), '−2,000.00');

    await manager.open('00C');
    await manager.follow('replace');
    await manager.send({ final_reading: '4030', serial: 'NEW-C', initial_reading: '5' });
    await read(manager, 'NEW-C', { reading: '25' });
    assert.equal(await manager.figure('consumption'), '50');
    await manager.sees(MARKUP);

    await read(manager, 'MTR-D', { reading: '2500' });
    assert.equal(await manager.figure('totalDue'), '151,000.00');
    await manager.follow('correctReading');
    await manager.fill({ reading: '٢٠٥٠', reason: 'Two digits swapped' });
    await manager.sees('50', manager.main.locator('output'));
    await manager.send();
    assert.equal(await manager.figure('totalDue'), '16,000.00');

    await manager.menu('import');
    await manager.follow('roundOfReadings');
    await manager.fill({ date: day(10) });
    await manager.checkSheet('meter serial;reading\nMTR-E1;130\nMTR-E2;220\n');
    await manager.control('importNow').click();
    await manager.reads('sheetImported');
    assert.equal((await station.subscriber('00E')).balance, '20000.00');
  },

  async 'a double click sends once, and a stored refusal gets a new key'(manager, station) {
    await openPayment(manager, '00A');
    await manager.fill({ amount: '100000', received_at: day(12) });
    manager.keys = [];
    await manager.submitButton.dblclick({ delay: 150 });
    await manager.reads('refusalKept');
    await manager.fill({ amount: '10000' });
    await manager.move(() => manager.submitButton.dblclick());
    assert.equal(await manager.figure('balanceToday'), '11,000.00');

    const [payment, ...others] = await station.documents('payments', '00A');
    assert.deepEqual(others, []);
    assert.deepEqual([...new Set(manager.keys)], [payment.replaces, payment.id]);
    assert.deepEqual((await station.get('/v1/review')).items, []);
  },

  async 'a lost answer is no failure, and a reload posts once'(manager, station) {
    const { page } = manager;
    await openPayment(manager, '00E');
    await manager.fill({ amount: '8000', method: 'transfer', provider: 'الكريمي' });
    await manager.fill({ provider_reference: '774411', received_at: day(14) });
    const { key } = JSON.parse(await page.evaluate(() => sessionStorage['sanad.draft']));
    await page.reload();

    // The server hears every copy, but a proxy's error page comes back in place of its answer.
    manager.keys = [];
    await page.route('**/v1/payments', async (route) => {
      await route.fetch({ url: route.request().url().replace(HOST, '127.0.0.1') });
      await route.fulfill({ status: 404, contentType: 'text/html', body: '<h1>Not Found</h1>' });
    });
    await manager.submitButton.click();
    await manager.reads('outcomeUnknown');
    assert.equal(await page.locator('.danger').count(), 0);
    assert.ok(await manager.main.locator('[name=amount]').isDisabled());
    await page.unrouteAll({ behavior: 'wait' });

    await page.route('**/v1/payments', (route) => route.abort());
    await page.reload();
    await manager.reads('outcomeUnknown');
    await manager.menu('overview');
    await page.unrouteAll({ behavior: 'wait' });
    await manager.control('checkIt', page.locator('.news')).click();
    await manager.reads('paymentRecorded');
    assert.equal(await manager.figure('amountReceived'), '8,000.00');
    assert.equal(await page.locator('.news .warning').count(), 0);
    assert.ok(manager.keys.length >= 3);
    assert.deepEqual([...new Set(manager.keys)], [key]);
    assert.equal((await station.documents('payments', '00E')).length, 1);
  },

  async 'a voucher is printed alone, and traced by its id'(manager) {
    const { page } = manager;
    await page.emulateMedia({ media: 'print' });
    const printed = await page.locator('body').innerText();
    assert.equal(printed, await page.locator('.paper').innerText());
    await page.emulateMedia({ media: 'screen' });
    await page.locator('.find input').fill(printed.slice(-36).toUpperCase());
    await manager.move(() => page.keyboard.press('Enter'));
    await manager.sees(manager.word('account:clearing'), manager.row('8,000.00'));
    await manager.follow('openDocument');
    await manager.sees('774411');
  },

  async 'a discarded payment is withdrawn, unless it is too late'(manager, station) {
    const { page } = manager;
    const { id } = await station.subscriber('00E');
    const payment = { subscriber_id: id, amount: '1', method: 'cash' };
    /** Leaves a payment with no outcome, comes back to it, and gives its key. */
    async function abandon() {
      await openPayment(manager, '00E');
      await page.route('**/v1/payments', (route) => route.abort());
      await manager.fill({ amount: payment.amount, method: payment.method });
      await manager.submitButton.click();
      await manager.reads('outcomeUnknown');
      await manager.menu('overview');
      await page.unrouteAll({ behavior: 'wait' });
      await manager.control('checkIt', page.locator('.news')).click();
      await manager.reads('neverConfirmed');
      return manager.keys.at(-1);
    }

    const withdrawn = await abandon();
    await manager.follow('discard');
    const late = await station.post('manager', '/v1/payments', payment, withdrawn);
    assert.equal(late.code, 'IDEMPOTENCY_KEY_REUSED');
    assert.equal((await station.documents('payments', '00E')).length, 1);

    // Another command stands in for the payment, so that the month's figures stay as they are.
    const taken = await abandon();
    await station.post('manager', `/v1/subscribers/${id}/edit`, {}, taken);
    await manager.control('discard').click();
    await manager.main.locator('.danger').waitFor();
    assert.equal((await station.get(`/v1/operations/${taken}`)).state, 'applied');
  },

  async 'mistakes are voided and reversed, and debts forgiven'(manager, station) {
    await read(manager, 'MTR-F', { reading: '9' });
    await manager.follow('voidInvoice');
    await manager.send({ reason: 'The house is empty' });
    await manager.sees('The house is empty', manager.main.locator('.paper'));
    await manager.follow('takePayment');

    // A payment that never arrived is not posted by opening its form again.
    const { page } = manager;
    await page.route('**/v1/payments', (route) => route.abort());
    await manager.fill({ amount: '9000' });
    await manager.submitButton.click();
    await manager.reads('outcomeUnknown');
    await manager.follow('cancel');
    await page.unrouteAll({ behavior: 'wait' });
    await manager.follow('takePayment');
    await manager.follow('discard');
    assert.equal((await station.get(`/v1/operations/${manager.keys.at(-1)}`)).state, 'withdrawn');

    // One that was refused is still known after leaving the form.
    await manager.fill({ amount: '9000' });
    await manager.submitButton.click();
    await manager.reads('refusalKept');
    await manager.follow('cancel');
    await manager.follow('takePayment');
    await manager.main.getByLabel('9,000.00').check();
    await manager.send({ amount: '500' });
    assert.deepEqual((await station.get('/v1/review')).items, []);
    await manager.follow('reversePayment');
    await manager.send({ reason: 'Wrong account' });

    await manager.open('00F');
    await manager.follow('adjust');
    await manager.send({ kind: 'fee', amount: '250', reason: 'Reconnection' });
    await manager.follow('reverse', manager.row('Reconnection'));
    await manager.send({ reason: 'Never reconnected' });
    await manager.follow('adjust');
    await manager.send({
      kind: 'write_off',
      amount: '7000',
      reason: 'Moved away',
      occurred_at: day(20),
    });
    assert.equal(await manager.figure('closingBalance'), '0.00');
    await manager.follow('archive');
    await manager.send();
    assert.equal((await station.subscriber('00F')).archived, true);

    await manager.open('00C');
    await manager.follow('adjust');
    await manager.send({ amount: '1000', reason: 'Outage', occurred_at: day(11) });
  },

  async 'refused cash is posted from review, and handed over'(manager, station) {
    /** @type {(account: string, amount: string, more?: object) => Promise<{ code?: string }>} */
    const collect = async (account, amount, more) => {
      const { id } = await station.subscriber(account);
      const voucher = { subscriber_id: id, amount, method: 'cash', received_at: day(15), ...more };
      return station.post('collector', '/v1/payments', voucher);
    };
    await collect('00B', '15000', { allow_credit: true });
    await collect('00C', '15000');
    await collect('00F', '123');
    assert.equal((await collect('00F', '290000')).code, 'PAYMENT_EXCEEDS_BALANCE');
    const { items } = await station.get('/v1/review');
    const { key } = items.find((/** @type {any} */ item) => item.cash === '290000.00');
    await collect('00F', '20000', { replaces: key });

    await manager.menu('review');
    await manager.sees(manager.word('enteredAgain'), manager.row('290,000.00'));
    await manager.follow('dismiss', manager.row('123.00'));
    await manager.send({ reason: 'A slip of the thumb' });
    await manager.follow('post');
    await manager.follow('postElsewhere');
    await manager.choose('داود');
    await manager.send({ reason: 'The voucher has his name' });
    await manager.reads('openReviewEmpty');
    assert.equal((await station.subscriber('00D')).balance, '-4000.00');

    await manager.menu('cash');
    await manager.follow('recordHandover');
    assert.equal(await manager.figure('cashHeld'), '50,000.00');
    await manager.fill({ amount: '٤٨٥٬٠٠٠' });
    await manager.submitButton.click();
    await manager.reads('fieldNeeded');
    await manager.send({ more_than_held: true });
    await manager.follow('reverseHandover');
    await manager.send({ reason: 'One zero too many' });
    await manager.follow('recordHandover');
    assert.equal(await manager.figure('cashHeld'), '50,000.00');
    await manager.send({ amount: '48500', occurred_at: day(25) });
    await manager.sees('1,500.00', manager.row('50,000.00'));
  },

  async "a provider's unknown outcome waits for a decision"(manager, station) {
    const account = { provider: 'stripe', secret_key: 'sk_test_silent', timeout_seconds: 1 };
    await station.post('manager', '/v1/provider-accounts', account);
    const { id: subscriberId } = await station.subscriber('00A');
    const charge = {
      subscriber_id: subscriberId,
      amount: '4000',
      provider: 'stripe',
      payment_method: 'pm_card',
    };
    const { status_path: path } = await station.post('manager', '/v1/provider-payments', charge);
    await eventually(async () => (await station.get(path)).state === 'outcome_unknown', 'silence');

    await manager.menu('providerPayments');
    await manager.sees(manager.word('state:outcome_unknown'), manager.row('4,000.00'));
    assert.equal(await manager.page.locator('.danger').count(), 0);
    await manager.follow('history');
    await manager.reads('finding:no_answer');
    await manager.menu('providerPayments');
    await manager.follow('decide');
    const staleLink = manager.page.url();
    await manager.send({ outcome: 'succeeded', reason: 'Seen on the dashboard' });
    await manager.reads('noUnknowns');
    await manager.move(() => manager.page.goto(staleLink));
    await manager.reads('settledMeanwhile');
    assert.equal(await manager.main.locator('[value=refunded]').count(), 0);
    assert.equal((await station.subscriber('00A')).balance, '7000.00');
  },

  async "the month is closed at the station's midnight, and reported"(manager, station) {
    await manager.menu('periods');
    await manager.follow('closePeriod');
    assert.equal(await manager.main.locator('[name=until]').inputValue(), day(0));
    await manager.send({ understood: true });
    assert.equal((await station.get('/v1/me')).station.closed_until, `${day(0)}T21:00:00Z`);

    await manager.follow('reports');
    const totals = { billed: '81,000.00', collected: '68,000.00', outstanding: '18,000.00' };
    for (const [name, total] of Object.entries(totals))
      assert.equal(await manager.figure(name), total);
    assert.match((await manager.download('downloadCsv')).text, /81000\.00.*68000\.00/);
    assert.match((await manager.download('journalHledger')).text, /48500\.00/);
    const sheet = await manager.download('subscribers');
    assert.equal(sheet.name, 'subscribers.csv');
    assert.match(sheet.text, /بلقيس حسن/);

    await manager.menu('overview');
    await manager.move(() => manager.main.getByRole('link', { name: /81,000\.00/ }).click());
    assert.equal(await manager.figure('collected'), totals.collected);
    await manager.follow('seeAll');
    assert.match(await manager.row('').first().innerText(), /إيمان سعيد[^]*12,000\.00/);
    await manager.menu('invoices');
    await manager.follow('lastMonth');
    assert.equal(await manager.row('').count(), 8);
    await manager.fill({ first_day: day(0), last_day: day(1) });
    await manager.follow('show');
    assert.equal(await manager.row('').count(), 8, 'days typed in the other order');
  },

  async 'a subscriber gets a tariff in blocks'(manager, station) {
    await manager.open('00B');
    await manager.follow('ownTariff');
    await manager.send({
      pricing: 'blocks',
      'price_per_kwh.1': '250.125',
      'up_to.1': '100',
      'price_per_kwh.2': '200',
    });
    await manager.sees('250.125', manager.row('بلقيس'));
    const [{ blocks }] = (await station.get('/v1/tariffs?owner=subscriber')).items;
    assert.deepEqual(blocks, [
      { up_to: '100', price_per_kwh: '250.125' },
      { up_to: null, price_per_kwh: '200' },
    ]);

    await manager.follow('endTariff', manager.row('بلقيس'));
    await manager.send();
    await manager.sees(manager.word('state:ended'), manager.row('بلقيس'));
  },

  async 'a new manager signs in, until their device is revoked'(manager, station) {
    await manager.menu('membersAndDevices');
    await manager.follow('addMember');
    await manager.send({ name: 'هدى', role: 'manager' });
    const token = await manager.main.locator('[name=token]').inputValue();
    await manager.send({ name: 'Office laptop', token_copied: true });
    await manager.send();
    await manager.follow(
      'revoke',
      manager.row('سالم').filter({ has: manager.page.locator('.badge') }),
    );
    await manager.send();

    await manager.menu('signOut');
    await manager.signIn(token);
    await manager.reads('thisDevice');
    const { device } = await station.get('/v1/me', token);
    await station.post('manager', `/v1/devices/${device.id}/revoke`, {});
    for (const revoked of [token, station.collector.token])
      await eventually(
        async () => (await station.get('/v1/me', revoked)).code === 'DEVICE_REVOKED',
        'revocation',
      );
    await manager.menu('subscribers');
    await manager.page.locator('.sign-in .warning').waitFor();
  },

  async 'words that are newer than the console are shown as they came'(manager, station) {
    await manager.signIn(station.manager.token);
    await manager.reads('addSubscriber');
    const [{ key }] = (await station.get('/v1/review?status=resolved')).items;
    for (const operation of ['unknown', 'order.disconnect']) {
      await manager.page.route('**/v1/review?*', async (route) => {
        const item = await station.get(`/v1/review/${key}`);
        const items = [{ ...item, operation, request: {}, resolution: 'escalated' }];
        await route.fulfill({ json: { items, next_cursor: null } });
      });
      await manager.menu('review');
      const name = operation === 'unknown' ? manager.word('operation:unknown') : operation;
      await manager.sees(name, manager.row('escalated'));
      await manager.page.unrouteAll();
      await manager.menu('subscribers');
    }
    const [payment] = (await station.get('/v1/payments')).items;
    const found = await station.get(`/v1/trace/${payment.id}`);
    const entries = [{ ...found.entries[0], kind: 'deposit_taken', credit: 'deposits' }];
    await manager.page.route('**/v1/trace/*', (route) =>
      route.fulfill({ json: { ...found, entries } }),
    );
    await manager.menu('trace');
    await manager.fill({ id: payment.id });
    await manager.follow('traceIt');
    await manager.sees('deposits', manager.row('deposit_taken'));
    await manager.page.unrouteAll();
  },

  async 'a page that cannot load says so, and the language can change'(manager) {
    await manager.page.route('**/v1/tariffs?*', (route) => route.abort());
    await manager.menu('tariffs');
    await manager.reads('unreachable');
    await manager.page.unrouteAll();
    await manager.follow('tryAgain');
    await manager.menu('otherLanguage');
    manager.language = manager.language === 'ar' ? 'en' : 'ar';
    await manager.page.reload();
    await manager.reads('tariffsMean');
  },

  async 'the browser had nothing to complain of'(manager) {
    assert.deepEqual(manager.complaints, []);
  },
};
