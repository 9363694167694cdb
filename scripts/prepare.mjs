// npm's `prepare`, the only script that runs both for `npm pack` and for an install from a git URL.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildPages, buildServer, isBuilt } from './build.mjs';
import { fail, ROOT } from './child.mjs';
import { install } from './install.mjs';

// For a git URL, npm runs an inner install in a temporary clone, and hands `-g` down to it. That one replaces the
// half-installed package with a link to the clone, which is then deleted: npm would report success, with no command.
const { _PACOTE_NO_PREPARE_: gitUrls, npm_config_global: global, npm_config_location: location } = process.env;
if (gitUrls && (global === 'true' || location === 'global')) {
  const url = gitUrls.split('\n').at(-1);
  fail(
    `npm cannot build a git URL during a global install. Run this instead:\n  npm install -g "./$(npm pack --silent '${url}')"`,
  );
}

// It also runs after `npm ci` and `npm install` in a clone. Those do not set this variable, and need no build.
if (!process.env.npm_package_resolved) process.exit(0);
// Or the `npm ci` below would inherit it, and come back here.
delete process.env.npm_package_resolved;

/** Next.js links to the packages that it will not bundle. npm leaves links out, and the pages would then give 500. */
function refuseLinks() {
  const folder = join(ROOT, '.next/node_modules');
  const linked = existsSync(folder) ? readdirSync(folder) : [];
  if (linked.length > 0) fail(`The pages import what cannot be packed: ${linked.join(', ')}. Pass it in the runtime.`);
}

try {
  if (!isBuilt()) await install({ tools: true });
  await buildServer();
  await buildPages();
  refuseLinks();
} catch (error) {
  fail(error);
}
