import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '@/lib/core/settings';
import { runImport } from './run-import';
import type { Target } from './upload';

type Env = Record<string, string | undefined>;

/** Its errors repeat no value, which may be a secret in the wrong place. */
export function readTarget(
  given: string | undefined,
  settings: Settings,
  env: Env,
  own = { key: settings.ingestKey, kind: 'an ingest key' },
): Target {
  // Without `--`, npm keeps the option for itself, and the events would go to another server than the one meant.
  if (given === undefined && env.npm_config_url) {
    throw new Error(
      `npm read --url as its own option. Put -- first: npm run ${env.npm_lifecycle_event ?? 'import'} -- … --url URL`,
    );
  }
  const url = URL.parse(given ?? settings.publicUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new Error("--url must be Rollcall's http or https address, such as https://rollcall.example.com.");
  }
  const key = env.ROLLCALL_KEY?.trim() || own.key;
  if (!key) throw new Error(`Set ROLLCALL_KEY to ${own.kind}.`);
  if (!/^[!-~]+$/.test(key)) throw new Error('ROLLCALL_KEY must be the key alone, with no spaces or accents.');
  return { url: url.origin + url.pathname.replace(/(?:\/api\/v1\/events)?\/*$/, ''), key };
}

/** `rollcall import`. Ends the process, with a code that says how it went. */
export async function importCommand(settings: Settings, files: string[], url: string | undefined): Promise<never> {
  const command = process.env.npm_lifecycle_event === 'import' ? 'npm run import --' : 'rollcall import';
  if (files.length === 0) throw new Error(`Specify the files to import: ${command} FILE… [--url URL]`);
  const { env, stdout, stderr } = process;
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());
  // A reader that leaves, as `head` does, must not end the import.
  for (const stream of [stdout, stderr]) stream.on('error', () => {});
  const code = await runImport({
    files,
    // npm runs a script in the project's folder, wherever the person was.
    folder: (env.npm_lifecycle_event === 'import' && env.INIT_CWD) || process.cwd(),
    target: readTarget(url, settings, env),
    clock: { now: Date.now, sleep },
    stdout,
    stderr,
    interrupt: interruption.signal,
  });
  for (const stream of [stdout, stderr]) await new Promise((flushed) => stream.write('', flushed));
  process.exit(code);
}
