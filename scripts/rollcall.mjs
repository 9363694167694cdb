#!/usr/bin/env node
// The `rollcall` command in a clone: installs and builds what is out of date, then runs it in this same process.
import { buildPages, buildServer, isBuilt } from './build.mjs';
import { fail } from './child.mjs';
import { install } from './install.mjs';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) fail(`Rollcall needs Node 20.19 or later, not ${process.version}.`);

const args = process.argv.slice(2);
try {
  await install({ tools: args[0] === 'dev' || !isBuilt() });
  await buildServer();
  /** @type {typeof import('../lib/server/main')} */
  const { main } = await import(new URL('../dist/main.js', import.meta.url).href);
  await main(args, buildPages);
  process.exit(0);
} catch (error) {
  fail(error);
}
