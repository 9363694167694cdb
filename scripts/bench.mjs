// `npm run bench`: builds what is out of date, then runs bench/run.ts.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildPages, buildServer } from './build.mjs';
import { fail, ROOT } from './child.mjs';
import { install } from './install.mjs';

try {
  await install({ tools: true });
  await buildServer();
  await buildPages();
  const { build } = await import('esbuild');
  // One folder below the root, like the scripts in it, which find the root from their own address.
  const outfile = join(ROOT, 'dist', 'bench.mjs');
  await build({
    absWorkingDir: ROOT,
    entryPoints: ['bench/run.ts'],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  await import(pathToFileURL(outfile).href);
} catch (error) {
  fail(error);
}
