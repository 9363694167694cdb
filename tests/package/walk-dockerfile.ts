import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/child.mjs';
import { filesIn, linkOrCopy, placeDependencies, plainEnv } from './install';

const linesOf = (file: string) =>
  readFileSync(join(ROOT, file), 'utf8')
    .replace(/\\\r?\n/g, '')
    .split(/\r?\n/)
    .filter((line) => /^[^#]/.test(line));

function copyContext(to: string) {
  const [first, ...rest] = linesOf('.dockerignore');
  if (first !== '*' || !rest.every((line) => /^![\w./-]+$/.test(line))) throw new Error('Unknown .dockerignore rule.');
  for (const line of rest) cpSync(join(ROOT, line.slice(1)), join(to, line.slice(1)), { recursive: true });
}

/** It counts as current only if the folder holds every source that it was made from. Otherwise packing fails. */
function lendBuild(to: string) {
  const built = ['.next', 'dist'].flatMap((folder) => filesIn(join(ROOT, folder)).map((file) => join(folder, file)));
  for (const file of [...built, 'next.config.mjs']) {
    if (!/^.next.(cache|dev)/.test(file)) linkOrCopy(join(ROOT, file), join(to, file));
  }
}

/**
 * Does what the Dockerfile says, with a folder for each stage's root and this machine's Node for the base image.
 * `npm ci` only checks the lock file, and the packages and the build come from this clone. No user is changed.
 */
export async function walkDockerfile(folder: string) {
  const context = join(folder, 'context');
  copyContext(context);
  const npm = {
    npm_config_offline: 'true',
    npm_config_cache: join(folder, 'cache'),
    npm_config_update_notifier: 'false',
  };
  const image = { root: '', workdir: '', env: {} as Record<string, string>, settings: {} as Record<string, string> };
  const inStage = (path: string) => join(path.startsWith('/') ? image.root : image.workdir, path);

  const steps: Record<string, (words: string[]) => unknown> = {
    FROM([, , name = 'image']) {
      const root = join(folder, name);
      Object.assign(image, { root, workdir: root, env: {}, settings: {} });
      mkdirSync(inStage('/usr/local/bin'), { recursive: true });
    },
    WORKDIR([path]) {
      image.workdir = inStage(path);
      mkdirSync(image.workdir, { recursive: true });
    },
    ENV: (pairs) => Object.assign(image.env, Object.fromEntries(pairs.map((pair) => pair.split('=')))),
    COPY(words) {
      const target = inStage(words.pop());
      const stage = /^--from=(.*)/.exec(words[0])?.[1];
      if (stage) return renameSync(join(folder, stage, words[1]), target);
      for (const source of words) cpSync(join(context, source), join(target, basename(source)), { recursive: true });
    },
    async RUN(words) {
      const script = words
        .map((word) => (word.startsWith('/') ? inStage(word) : word))
        .join(' ')
        .replace('npm ci', 'npm ci --dry-run')
        .replace(' -o node -g node', '');
      if (script.includes('npm pack')) lendBuild(image.workdir);
      await promisify(execFile)('sh', ['-c', script], { cwd: image.workdir, env: { ...plainEnv, ...npm } });
      if (script.includes('--omit=dev')) placeDependencies(image.workdir);
    },
  };

  for (const line of linesOf('Dockerfile')) {
    const [instruction, ...words] = line.trim().split(/\s+/);
    if (/^(USER|VOLUME|EXPOSE|HEALTHCHECK|ENTRYPOINT)$/.test(instruction))
      image.settings[instruction] = words.join(' ');
    else await steps[instruction](words);
  }
  return image;
}
