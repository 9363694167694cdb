import { execFile } from 'node:child_process';
import { copyFileSync, linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/child.mjs';

/** Nothing of npm's, the developer's or the test runner's settings. */
export const plainEnv = { PATH: process.env.PATH, HOME: process.env.HOME } as unknown as NodeJS.ProcessEnv;

export const run = (cwd: string, program: string, ...args: string[]) =>
  promisify(execFile)(program, args, { cwd, env: plainEnv });

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

export function linkOrCopy(from: string, to: string) {
  mkdirSync(dirname(to), { recursive: true });
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/** Stands in for the registry, which is slow and moves on: the locked production packages, and no others. */
export function placeDependencies(folder: string) {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  for (const [path, { dev, optional, devOptional, link, bin = {} }] of Object.entries<Record<string, unknown>>(
    packages,
  )) {
    if (!path.startsWith('node_modules/') || dev || optional || devOptional || link) continue;
    for (const file of filesIn(join(ROOT, path))) {
      if (!file.startsWith('node_modules/')) linkOrCopy(join(ROOT, path, file), join(folder, path, file));
    }
    // npm fetches a package again if its commands are missing.
    const commands = join(folder, path.replace(/(.*node_modules).*/, '$1/.bin'));
    for (const [name, file] of Object.entries(bin)) {
      mkdirSync(commands, { recursive: true });
      symlinkSync(relative(commands, join(folder, path, file)), join(commands, name));
    }
  }
}

/** Packs the current build, and has npm install the tarball into `folder`. */
export async function installPackage(folder: string) {
  const npm = (cwd: string, ...args: string[]) =>
    run(cwd, 'npm', ...args, '--offline', '--no-update-notifier', `--cache=${join(folder, 'npm-cache')}`);
  const { stdout } = await npm(ROOT, 'pack', `--pack-destination=${folder}`);
  const tarball = stdout.trim().split('\n').at(-1);
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies }));
  placeDependencies(folder);
  await npm(folder, 'install', `./${tarball}`, '--omit=optional', '--no-audit', '--no-fund');
}
