// Keys, tokens and ids.

/**
 * The first id in a text, or nothing.
 * @param {string} text
 */
export function idIn(text) {
  return text.toLowerCase().match(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/)?.[0] ?? '';
}

/** @param {number} size */
function randomHex(size) {
  const bytes = crypto.getRandomValues(new Uint8Array(size));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** A UUID of version 4. crypto.randomUUID is missing on plain HTTP, as in many an office. */
export function newKey() {
  return randomHex(16).replace(/(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
}

export function newToken() {
  return randomHex(24);
}
