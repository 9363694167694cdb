import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// The headless shell comes first: it has no browser window to draw, and so costs less.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** @returns {string | undefined} The browser for tests; with none, Playwright uses its own download. */
export function findChromium() {
  const chosen = process.env.ROLLCALL_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`ROLLCALL_CHROMIUM names ${chosen}, which does not exist.`);
  const folders = (process.env.PATH ?? '').split(delimiter);
  return chosen || NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
