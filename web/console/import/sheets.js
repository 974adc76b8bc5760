// Sending a sheet. Its keys come from its rows, so the same file may always be sent again.
import { ApiError, address, request } from '../../shared/api/api.js';
/** @import { Query } from '../../shared/api/api.js' */

/**
 * @typedef {{ row: number | null, column: string | null, value: string | null, code: string,
 *   detail: string }} SheetError
 * @typedef {{ state: string, total: number, applied: number, refused: number }} Progress
 * @typedef {Progress & { rows: number, present: number, columns: Record<string, string>,
 *   ignored_columns: string[], totals: Record<string, string | number> | null,
 *   error_count: number, errors: SheetError[], action?: string, detail?: string }} Report
 */

/**
 * Each line of the answer is the import so far, and the last is its report.
 * @param {Response} response
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Report>}
 */
async function follow(response, onProgress) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let [last, unfinished] = ['', ''];
  for (let chunk; (chunk = await reader?.read()) && !chunk.done;) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    last = lines.pop() ?? last;
    if (last) onProgress(JSON.parse(last));
  }
  return JSON.parse(unfinished || last);
}

/**
 * @param {string} kind
 * @param {ArrayBuffer} file
 * @param {Query} query
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Report>} throws an ApiError if there is no report
 */
export async function sendSheet(kind, file, query, onProgress) {
  try {
    const response = await request(address(`/v1/imports/${kind}`, query), {
      method: 'POST',
      headers: { 'Content-Type': 'text/csv', Accept: 'application/x-ndjson' },
      body: file,
      signal: null,
    });
    return await follow(response, onProgress).catch(() => Promise.reject(new ApiError(null)));
  } catch (error) {
    const problem = error instanceof ApiError && error.problem;
    if (problem && 'state' in problem)
      return /** @type {Report} */ (/** @type {unknown} */ (problem));
    throw error;
  }
}
