// Money and readings are decimal strings. What little arithmetic a screen needs is done in BigInt.

const PLACES = 6;
const READING_LIMIT = '1000000000000';

/** @param {string} decimal */
function millionths(decimal) {
  const [whole, fraction = ''] = decimal.split('.');
  return BigInt(whole + fraction.padEnd(PLACES, '0'));
}

/**
 * "-1234567.50" becomes "−1,234,567.50".
 * @param {string} decimal
 */
export function grouped(decimal) {
  return decimal
    .replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','))
    .replace('-', '−');
}

/**
 * -1, 0 or 1.
 * @param {string} decimal
 * @param {string} other
 */
export function compare(decimal, other = '0') {
  const difference = millionths(decimal) - millionths(other);
  return Number(difference > 0n) - Number(difference < 0n);
}

/** @param {string} decimal */
export function magnitude(decimal) {
  return decimal.replace('-', '');
}

/** @param {string} decimal */
export function wholePart(decimal) {
  return BigInt(decimal.split('.')[0]);
}

/**
 * How many whole hundredths of `whole` the part is; zero unless both are positive.
 * @param {string} part
 * @param {string} whole
 */
export function percent(part, whole) {
  if (compare(part) <= 0 || compare(whole) <= 0) return 0;
  return Number((millionths(part) * 100n) / millionths(whole));
}

/**
 * Unicode puts each script's digits in order, in runs of ten that may adjoin.
 * @param {string} digit
 */
function plainDigit(digit) {
  const code = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}

/** @param {string} typed */
function plainNumber(typed) {
  return typed
    .replace(/\p{Nd}/gu, plainDigit)
    .replace(/\p{Cf}/gu, '')
    .replace('\u066b', '.')
    .trim();
}

/**
 * Whether an amount, as typed so far, is above `limit`. The server judges its commas.
 * @param {string} typed
 * @param {string} limit
 */
export function exceeds(typed, limit) {
  const [whole, fraction = ''] = plainNumber(typed)
    .replace(/[^\d.]/g, '')
    .split('.');
  const amount = `0${whole}.${fraction.slice(0, PLACES)}`;
  return compare(amount) > 0 && compare(amount, limit) > 0;
}

/**
 * A reading as the server reads it (domain/core/decimal.c), or null if it would refuse it.
 * @param {string} typed
 */
function readingFrom(typed) {
  const plain = plainNumber(typed);
  const parts = /^\+?(\d{1,3}(?:[,\u066c]\d{3})+|\d*)(?:\.(\d{0,3})0*)?$/.exec(plain);
  const commaMayBeDecimal = /^\+?\d+,\d{3}\.?$/.test(plain);
  if (!parts || !/\d/.test(plain) || commaMayBeDecimal) return null;
  const reading = `0${parts[1].replace(/\D/g, '')}.${parts[2] ?? ''}`;
  return compare(reading, READING_LIMIT) < 0 ? reading : null;
}

/**
 * How far a dial has moved, or null if what is typed so far is not a reading beyond `previous`.
 * @param {string} previous
 * @param {string} typed
 */
export function advance(previous, typed) {
  const reading = readingFrom(typed);
  if (reading === null || compare(reading, previous) < 0) return null;
  const digits = String(millionths(reading) - millionths(previous)).padStart(PLACES + 1, '0');
  return `${digits.slice(0, -PLACES)}.${digits.slice(-PLACES)}`.replace(/\.?0+$/, '');
}
