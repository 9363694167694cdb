import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NPM, ROOT, run } from './child.mjs';
import { ensure } from './exclusive.mjs';

/** @type {(file: string) => Record<string, { version?: string, dev?: boolean, optional?: boolean, devOptional?: boolean }>} */
const packagesIn = (file) =>
  existsSync(join(ROOT, file)) ? JSON.parse(readFileSync(join(ROOT, file), 'utf8')).packages : {};

/**
 * Goes by npm's own record of what it installed, so that an install made by hand counts too.
 * @param {boolean} tools
 * @returns {boolean}
 */
function isInstalled(tools) {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(([path, { version, dev, optional, devOptional }]) => {
    if (!path.includes('node_modules/')) return true;
    return installed[path] ? installed[path].version === version : optional || devOptional || (dev && !tools);
  });
}

/**
 * @param {{ tools: boolean }} needs Whether the development packages are needed as well.
 * @returns {Promise<void>}
 */
export function install({ tools }) {
  return ensure(
    () => isInstalled(tools),
    async () => {
      console.error('Installing packages…');
      // NODE_ENV=production would leave out the build tools, and an npm command around this one hands its flags down.
      const args = ['ci', '--include=dev', '--global=false', '--dry-run=false', '--no-audit', '--no-fund'];
      await run('npm ci', [...NPM, ...args], { quiet: true });
    },
  );
}
