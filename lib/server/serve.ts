import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { describeFailure, temporaryErrorOf } from '@/db/errors';
import { describePlace, isShared, openDatabase, openReadReplica } from '@/db/open';
import { dbFor } from '@/db/workloads';
import { createAccess } from '@/lib/access/auth/access';
import { observe } from '@/lib/agents/liveness/observe';
import { proxyFetch } from '@/lib/core/outbound/proxy-fetch';
import { localUrl, type Settings } from '@/lib/core/settings';
import { SECOND } from '@/lib/core/time';
import { createWriteQueue } from '@/lib/ingest/queue/write-queue';
import { createReads } from '@/lib/web/reads';
import { type Runtime, shareRuntime } from '@/lib/web/runtime';
import { withPathCheck } from './check-path';
import { startDemo } from './demo/start';
import { withDownloads } from './downloads';
import { encryptStored } from './encryption/encrypt-stored';
import { describeKey, loadKey } from './encryption/key-file';
import { KEY_ADVICE } from './encryption/report-unreadable';
import { createHttpServer } from './http';
import { type Background, startBackground } from './jobs/background';
import { JOBS } from './jobs/jobs';
import { checkPort, listen } from './listen';
import { captureConsole, createLog } from './log';
import { createScraper } from './metrics/scrape';
import { startPages } from './pages';
import { showLink } from './show-link';

interface Mode {
  buildPages?: () => Promise<void>;
  demo?: boolean;
  dev?: boolean;
}

type OnStop = (step: () => Promise<void>) => void;

// This file runs only as part of the bundle in dist/.
const DOWNLOADS = fileURLToPath(new URL('downloads', import.meta.url));

const STOP_WITHIN_MS = 28 * SECOND;

const KEEP_THE_FILE =
  'Channels cannot send without that file. With replicas, or a container with no volume, set ROLLCALL_ENCRYPTION_KEY.';

/** For the person who started it. */
const say = (words: string): void => void process.stdout.write(`${words}\n`);

/** The cheap checks come first, so that a mistake is reported before the build and not after it. */
async function start(given: Settings, mode: Mode, onStop: OnStop): Promise<Runtime> {
  await checkPort(given);
  const settings = loadKey(given);
  const { db, close, onFailover } = await openDatabase(settings);
  onStop(close);
  const replica = settings.databaseReadUrl ? await openReadReplica(settings.databaseReadUrl) : undefined;
  if (replica) onStop(replica.close);
  await mode.buildPages?.();

  const base = { db, settings, log: createLog(), now: Date.now };
  proxyFetch(base);
  onFailover?.((host) => base.log.warn({ host }, 'The database has a new primary'));
  if (!(await encryptStored(db, settings, base.now()))) {
    base.log.error(
      `The encryption key in ${describeKey(given)} is not the one that this database was last used with. ${KEY_ADVICE}`,
    );
  }
  let background: Background | undefined;
  const parts = {
    ...base,
    access: createAccess(base),
    writeQueue: createWriteQueue({ ...base, db: dbFor(db, 'ingest') }),
    reads: createReads(base, replica),
    stalledJobs: (): string[] => background?.stalled() ?? [],
  };
  const runtime: Runtime = { ...parts, scrape: createScraper(parts) };
  onStop(() => runtime.writeQueue.close());
  shareRuntime(runtime);

  const pages = await startPages(settings, mode.dev ?? false);
  onStop(pages.close);
  const http = createHttpServer(runtime, withPathCheck(withDownloads(DOWNLOADS, pages.handle)));
  await observe(db, runtime.now());
  await listen(http.server, settings);
  background = startBackground(JOBS, runtime);
  const { stop } = background;
  // Together: once the port is shut, the time no longer counts as observed.
  onStop(async () => void (await Promise.all([http.close(), stop()])));
  return runtime;
}

async function greeting({ settings, access }: Runtime, given: Settings): Promise<string> {
  const link = await access.setupLink();
  return [
    `Rollcall is running at ${settings.publicUrl}`,
    `Its data is in ${describePlace(settings)}`,
    `Its encryption key is in ${describeKey(given)}`,
    ...(isShared(given) && !given.encryptionKey ? [KEEP_THE_FILE] : []),
    ...(link ? [`\n${showLink(settings, 'setup', link, process.stdout.isTTY)}`] : []),
  ].join('\n');
}

async function runDemo(runtime: Runtime, onStop: OnStop): Promise<void> {
  say("\nGenerating the demo's history…");
  const demo = startDemo(runtime, localUrl(runtime.settings.host, runtime.settings.port));
  onStop(demo.stop);
  if (!(await demo.ready)) return;
  say(showLink(runtime.settings, 'demo', await runtime.access.demoLink(), process.stdout.isTTY));
}

/** Serves until SIGINT or SIGTERM, then finishes the writes under way. */
export async function serve(settings: Settings, mode: Mode): Promise<void> {
  // By default, on a machine with memory to spare, V8 lets the heap reach four times what is in use.
  setFlagsFromString('--heap-growing-percent=150');
  const steps: (() => Promise<void>)[] = [];
  const onStop: OnStop = (step) => void steps.unshift(step);
  let releaseConsole: (() => void) | undefined;
  try {
    const runtime = await start(settings, mode, onStop);
    // `on`, not `once`: Ctrl-C arrives twice, from the terminal and from npm.
    const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
    if (!mode.dev) releaseConsole = captureConsole(runtime.log);
    say(await greeting(runtime, settings));
    if (mode.demo) await Promise.race([runDemo(runtime, onStop), signalled]);
    await signalled;
  } catch (error) {
    // A database that opens may still refuse the first write.
    if (!temporaryErrorOf(error)) throw error;
    throw new Error(`Cannot use the database in ${describePlace(settings)}: ${describeFailure(error)}.`);
  } finally {
    setTimeout(() => {
      console.error(`Rollcall could not stop cleanly in ${STOP_WITHIN_MS / SECOND} s. Acknowledged events are safe.`);
      process.exit(1);
    }, STOP_WITHIN_MS).unref();
    try {
      for (const step of [...steps]) await step();
    } finally {
      releaseConsole?.();
    }
  }
  say('Rollcall has stopped.');
}
