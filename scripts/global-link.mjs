import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './child.mjs';

/**
 * For `npm install -g GIT_URL`, npm runs an inner install in a temporary clone and hands `-g` down to it. That one
 * swaps the package's folder for a link to the clone, which is then deleted: npm reports success, with no command.
 * This puts the folder back.
 * @returns {boolean} Whether this is that inner install.
 */
export function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_: inner, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!inner || !prefix || !name) return false;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(ROOT)) return false;
  unlinkSync(folder);
  mkdirSync(folder);
  return true;
}
