// Builds dist/. It fetches the compiler if none is installed, so that `npm pack` works in a fresh clone or a copy.
import { execFileSync, execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('.', import.meta.url));
/** @type {import('node:child_process').ExecSyncOptions} Standard output belongs to `npm pack`. */
const options = { cwd: folder, stdio: ['ignore', 2, 2] };

/** @returns {string | undefined} */
function findCompiler() {
  try {
    return join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');
  } catch {
    return undefined;
  }
}

rmSync(join(folder, 'dist'), { recursive: true, force: true });
const compiler = findCompiler();
if (compiler) {
  execFileSync(process.execPath, [compiler], options);
} else {
  const { devDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const compilerPackage = `"typescript@${devDependencies.typescript}"`;
  execSync(`npm exec --yes --dry-run=false --workspaces=false --package=${compilerPackage} -- tsc`, options);
}
