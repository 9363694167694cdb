// Plain JavaScript, so that the same file runs from source, under Vitest and beside the bundle.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite, types } from '@electric-sql/pglite';

/** @import { Answer, Request } from './embedded-client' */

/** @type {string} */
const folder = workerData;

/** @type {(text: string) => string} */
const asText = (text) => text;
// Drizzle parses dates itself and expects them as text.
const parsers = {
  [types.INT8]: Number,
  [types.NUMERIC]: Number,
  [types.DATE]: asText,
  [types.INTERVAL]: asText,
  [types.TIMESTAMP]: asText,
  [types.TIMESTAMPTZ]: asText,
};

// Made aside and then moved, so that a first start cut short leaves no half-made database.
if (!existsSync(folder)) {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, folder);
}
const database = await PGlite.create(folder, { parsers });

/** @type {(request: Request) => Promise<unknown>} */
async function perform(request) {
  if (request === 'close') return database.close();
  const { text, params, rowMode } = request;
  // As with postgres.js, text without parameters may hold several statements.
  if (params.length === 0) return (await database.exec(text, { rowMode })).at(-1) ?? { rows: [] };
  return database.query(text, params, { rowMode });
}

/** @type {(request: Request) => Promise<Answer>} */
async function answer(request) {
  try {
    return { result: await perform(request) };
  } catch (error) {
    // An Error loses its own fields between threads, and callers need the SQLSTATE.
    const { message, code, detail, constraint } = /** @type {Record<string, string>} */ (error);
    return { error: { message: message ?? String(error), code, detail, constraint } };
  }
}

parentPort?.on('message', async (request) => parentPort?.postMessage(await answer(request)));
