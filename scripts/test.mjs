// `npm test`: every check, the quickest first.
import { existsSync } from 'node:fs';
import { buildPages, buildServer } from './build.mjs';
import { fail, run } from './child.mjs';
import { findChromium } from './chromium.mjs';
import { install } from './install.mjs';

/** @type {(name: string, script: string, ...args: string[]) => Promise<void>} */
function tool(name, script, ...args) {
  console.log(`\n${name}`);
  return run(name, [process.execPath, `node_modules/${script}`, ...args]);
}

/** @returns {Promise<void>} */
async function installChromium() {
  const { chromium } = await import('@playwright/test');
  if (findChromium() || existsSync(chromium.executablePath())) return;
  await tool('Installing Chromium', '@playwright/test/cli.js', 'install', 'chromium').catch(async () => {
    // Playwright's download host is out of reach on closed networks, where a container's own packages often are not.
    if (process.getuid?.() !== 0 || !existsSync('/usr/bin/apt-get')) {
      throw new Error('Chromium could not be downloaded. Install it, and put it on PATH or in ROLLCALL_CHROMIUM.');
    }
    const env = { DEBIAN_FRONTEND: 'noninteractive' };
    await run('apt-get', ['apt-get', 'update'], { quiet: true, env });
    await run('apt-get', ['apt-get', 'install', '-y', '--no-install-recommends', 'chromium'], { quiet: true, env });
  });
}

try {
  await install({ tools: true });
  await tool('Biome', '@biomejs/biome/bin/biome', 'check', '--error-on-warnings');
  // The examples import the built package. Building it checks its types too.
  await run('The client’s build', [process.execPath, 'client/build.mjs']);
  await buildServer();
  // Before the type check, which also reads the route types that the build writes.
  await buildPages();
  await tool('TypeScript', 'typescript/bin/tsc');
  await tool('Vitest', 'vitest/vitest.mjs', 'run');
  await installChromium();
  await tool('Playwright', '@playwright/test/cli.js', 'test');
} catch (error) {
  fail(error);
}
