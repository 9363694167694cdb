import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ROOT, run } from './child.mjs';
import { ensure } from './exclusive.mjs';

/** @typedef {{ stamp: string, sources: string }} Part The stamp holds the hash of the sources that it was built from. */

/**
 * By content, since a checkout or a copy changes the times of files.
 * @param {string[]} folders
 * @param {string[]} files
 * @returns {string}
 */
function hashSources(folders, files) {
  const inFolders = folders
    .filter((folder) => existsSync(join(ROOT, folder)))
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
    )
    .filter((file) => !file.includes('__pycache__'));
  const hash = createHash('sha256');
  for (const file of [...files, ...inFolders.sort()]) {
    const path = join(ROOT, file);
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(`${file}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

const sources = hashSources(
  ['app', 'client/src', 'components', 'db', 'lib', 'public', 'scripts'],
  [
    'client/package.json',
    'next.config.ts',
    'package.json',
    'package-lock.json',
    'postcss.config.mjs',
    'proxy.ts',
    'tsconfig.json',
  ],
);
const SERVER = { stamp: join(ROOT, 'dist', 'sources.sha256'), sources };
const PAGES = { stamp: join(ROOT, '.next', 'sources.sha256'), sources };

export const DOWNLOADS = join(ROOT, 'dist', 'downloads');
const CLIENTS = {
  stamp: join(DOWNLOADS, 'sources.sha256'),
  sources: hashSources(
    ['client/src', 'python/rollcall'],
    [
      'client/README.md',
      'client/build.mjs',
      'client/package.json',
      'client/tsconfig.json',
      'package-lock.json',
      'python/pyproject.toml',
      'scripts/pack-clients.mjs',
    ],
  ),
};

/** @type {(part: Part) => boolean} */
const isCurrent = ({ stamp, sources }) => existsSync(stamp) && readFileSync(stamp, 'utf8') === sources;

/** @type {() => boolean} */
export const isBuilt = () => [CLIENTS, SERVER, PAGES].every(isCurrent);

/** @type {(part: Part, build: () => Promise<void>) => Promise<void>} */
const buildIfChanged = (part, build) =>
  ensure(
    () => isCurrent(part),
    async () => {
      rmSync(part.stamp, { force: true });
      await build();
      writeFileSync(part.stamp, part.sources);
    },
  );

/** @type {() => Promise<void>} */
export const buildClients = () =>
  buildIfChanged(CLIENTS, async () => (await import('./pack-clients.mjs')).packClients(DOWNLOADS));

/** @returns {Promise<void>} With the clients, which it hands out. */
export async function buildServer() {
  await buildClients();
  await buildIfChanged(SERVER, async () => {
    const { build } = await import('esbuild');
    const dist = join(ROOT, 'dist');
    for (const file of readdirSync(dist)) if (file.endsWith('.js')) rmSync(join(dist, file));
    await build({
      absWorkingDir: ROOT,
      entryPoints: ['lib/server/main.ts'],
      outdir: dist,
      bundle: true,
      // Keeps `import()` lazy, so that each command loads only what it uses.
      splitting: true,
      // The rest is bundled. Better Auth, Drizzle and Zod are so many files that each start would spend a second on them.
      external: Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies),
      platform: 'node',
      target: 'node20',
      format: 'esm',
      logLevel: 'silent',
    });
    await build({
      absWorkingDir: ROOT,
      entryPoints: ['next.config.ts'],
      outfile: 'next.config.mjs',
      logLevel: 'silent',
    });
  });
}

/** Next.js notes where it was built, which a package should not tell and a server does not need. */
function forgetRoot() {
  const file = join(ROOT, '.next', 'required-server-files.json');
  const quotedRoot = JSON.stringify(resolve(ROOT)).slice(0, -1);
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(quotedRoot, '".'));
}

/** @returns {Promise<void>} */
export function buildPages() {
  return buildIfChanged(PAGES, async () => {
    console.log('Building the pages. This happens once for each version…');
    await run('The build', [process.execPath, 'node_modules/next/dist/bin/next', 'build'], {
      quiet: true,
      env: { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
    });
    forgetRoot();
    // In a container Next.js leaves this folder, empty. One that holds anything stays.
    await rmdir(join(ROOT, 'cache')).catch(() => {});
  });
}
