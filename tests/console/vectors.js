// The web pages' copy of the core's decimals, against the cases that the C and SQL copies pass.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

/** @param {string} path from this file */
const read = (path) => readFileSync(new URL(path, import.meta.url));

// As data, because Node takes a .js file with no package.json above it for CommonJS.
const source = read('../../web/shared/format/decimal.js').toString('base64');
const { advance, grouped } = await import(`data:text/javascript;base64,${source}`);
const { typed, written } = JSON.parse(read('../vectors/decimals.json').toString());

for (const vector of typed) {
  if (vector.field !== 'reading') continue;
  assert.equal(advance('0', vector.typed), vector.value ?? null, JSON.stringify(vector));
}
for (const vector of written) assert.equal(grouped(vector.fixed), vector.grouped);
console.log('The decimals agree with tests/vectors.');
