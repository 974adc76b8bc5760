// Money and readings are decimal strings. What little arithmetic a screen needs is done in BigInt.

const PLACES = 6;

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
 * How far a dial has moved, or null if what is typed so far is not a reading beyond `previous`.
 * @param {string} previous
 * @param {string} typed
 */
export function advance(previous, typed) {
  // Both runs of Arabic digits begin at a multiple of sixteen.
  const reading = typed
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace('\u066b', '.');
  if (!/^\d+(\.\d{1,3})?$/.test(reading) || compare(reading, previous) < 0) return null;
  const digits = String(millionths(reading) - millionths(previous)).padStart(PLACES + 1, '0');
  return `${digits.slice(0, -PLACES)}.${digits.slice(-PLACES)}`.replace(/\.?0+$/, '');
}
