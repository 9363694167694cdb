#!/usr/bin/env node
// The `rollcall` command. It runs in this same process, so that signals reach it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ROOT } from './child.mjs';

const args = process.argv.slice(2);
// What follows an option is its value.
const command = args.find((arg, place) => !arg.startsWith('-') && !/^--[^=]+$/.test(args[place - 1] ?? ''));

/** @returns {Promise<() => Promise<void>>} What builds the pages, which only some commands need. */
async function updateClone() {
  const { buildPages, buildServer, isBuilt } = await import('./build.mjs');
  const { install } = await import('./install.mjs');
  await install({ tools: command === 'dev' || !isBuilt() });
  await buildServer();
  return buildPages;
}

/** @returns {() => Promise<void>} The same for a package, which has nothing to build. */
function checkPackage() {
  if (command === 'dev' || command === 'build') {
    throw new Error(
      `This Rollcall is a prebuilt package without sources. "${command}" works only in a clone: npm run ${command}`,
    );
  }
  if (!['dist/main.js', '.next/BUILD_ID'].every((file) => existsSync(join(ROOT, file)))) {
    throw new Error(
      'This Rollcall was packed without being built. Pack or install it again, without --ignore-scripts.',
    );
  }
  return async () => {};
}

try {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    throw new Error(`Rollcall needs Node 20.19 or later, not ${process.version}.`);
  const buildPages = existsSync(join(ROOT, 'scripts/build.mjs')) ? await updateClone() : checkPackage();
  /** @type {typeof import('../lib/server/main')} */
  const { main } = await import(new URL('../dist/main.js', import.meta.url).href);
  await main(args, buildPages);
  process.exit(0);
} catch (error) {
  // For the gate, 1 means that the release is worse.
  fail(error, command === 'gate' ? 3 : 1);
}
