// What the console says: the phrases of all its topics.
import { COMMON } from '../shared/words/phrases.js';
import { translator } from '../shared/words/words.js';
import { FORMS } from './forms/phrases.js';
import { FRAME } from './frame/phrases.js';
import { IMPORT } from './import/phrases.js';
import { INVOICING } from './invoicing/phrases.js';
import { MEMBERS } from './members/phrases.js';
import { PARTS } from './parts/phrases.js';
import { PAYMENTS } from './payments/phrases.js';
import { REPORTS } from './reports/phrases.js';
import { REVIEW } from './review/phrases.js';
import { SUBSCRIBERS } from './subscribers/phrases.js';

/** @typedef {keyof typeof PHRASES} Phrase */

export const PHRASES = {
  ...COMMON,
  ...FORMS,
  ...FRAME,
  ...IMPORT,
  ...INVOICING,
  ...MEMBERS,
  ...PARTS,
  ...PAYMENTS,
  ...REPORTS,
  ...REVIEW,
  ...SUBSCRIBERS,
};

export const t = translator(PHRASES);
