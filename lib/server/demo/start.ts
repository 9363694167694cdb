import { once } from 'node:events';
import { eq } from 'drizzle-orm';
import { createReporter } from 'rollcall-client';
import { keys } from '@/db/schema/auth';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { createKey } from '@/lib/access/auth/keys';
import { chunks } from '@/lib/core/collections';
import type { Fields } from '@/lib/core/text/clean';
import { DAY, MINUTE, SECOND } from '@/lib/core/time';
import type { Receipt } from '@/lib/ingest/formats/replies';
import type { Runtime } from '@/lib/web/runtime';
import { catchUp, isRunning, liveThrough } from './agent-history';
import { CAST, NEW_RELEASE } from './cast';
import { failureHistory } from './failure-history';
import { groupHistory } from './group-history';
import { saveGroups } from './groups';
import type { Life } from './life';
import { startFleet } from './live-fleet';
import { addPastIncidents } from './past-incidents';
import { createRandom } from './random';
import { clearAgentIncidents, clearDemo } from './remove-demo';
import { resolveFixes } from './resolve-fixes';
import { replayQuietSender, replayWorker } from './senders';
import { operationAt, workerHistory } from './worker-events';

const BATCH = 5000;
const SEED = 20_260_301;

export interface Demo {
  /** True once the history is in and the fleet is live; false if the demo was stopped or removed before that. */
  ready: Promise<boolean>;
  stop: () => Promise<void>;
}

/** Posts a week of history to this server, as any sender would, then keeps the fleet alive until its key is gone. */
export function startDemo(runtime: Runtime, url: string): Demo {
  const { db, log, now } = runtime;
  const ending = new AbortController();
  const { signal } = ending;
  const random = createRandom(SEED);
  let live: Promise<void> | undefined;

  function removed(): void {
    if (!signal.aborted) log.info('The demo was removed, so its simulated agents have stopped');
    ending.abort();
  }

  async function post(key: string, events: Fields[]): Promise<void> {
    const headers = { authorization: `Bearer ${key}` };
    for (const batch of chunks(events, BATCH)) {
      if (signal.aborted) return;
      const response = await fetch(`${url}/api/v1/events`, { method: 'POST', headers, body: JSON.stringify(batch) });
      const { rejected = [] } = (await response.json()) as Partial<Receipt>;
      if (response.status === 401) return removed();
      // With a short retention, the oldest days are simply left out.
      const fault = rejected.find(({ code }) => code !== 'too_old')?.message;
      if (fault || (!response.ok && rejected.length === 0)) {
        throw new Error(`The demo's history was refused: ${fault ?? `HTTP ${response.status}`}`);
      }
    }
  }

  async function runLive(key: string, lives: readonly Life[]): Promise<void> {
    const reporter = createReporter({
      url,
      key,
      workspaceId: DEMO_ENV,
      onError({ kind, message }) {
        if (kind === 'unauthorized') removed();
        else if (!signal.aborted) log.warn({ kind, problem: message }, 'The demo could not send events');
      },
    });
    const endFleet = startFleet(lives, reporter, now, random);
    const worker = setInterval(() => {
      if (!random.chance(SECOND / MINUTE)) return;
      post(key, operationAt(now(), NEW_RELEASE, random)).catch((err) =>
        log.warn({ err }, 'The demo could not send events'),
      );
    }, SECOND);
    await once(signal, 'abort');
    clearInterval(worker);
    endFleet();
    await reporter.stop();
  }

  async function begin(): Promise<boolean> {
    await clearDemo(db);
    const { id, key } = await createKey(db, { name: 'Demo fleet', kind: 'ingest', env: DEMO_ENV }, now());
    const past = await createKey(db, { name: 'Demo history', kind: 'ingest', env: DEMO_ENV }, now());
    const start = now();
    await saveGroups(db, start);
    const lives = [
      ...CAST.map((agent) => liveThrough(agent, start, random)),
      ...groupHistory(start, createRandom(SEED)),
    ];
    const unsent = (): Fields[] => lives.flatMap(({ events }) => events.splice(0));
    const worker = [...workerHistory(start, random), ...failureHistory(start, random)].sort(
      (a, b) => Number(a.time) - Number(b.time),
    );
    const lastDay = worker.splice(worker.findIndex(({ time }) => Number(time) > start - DAY));
    await replayQuietSender(runtime, start, random);
    await post(past.key, [...worker, ...unsent()]);
    if (signal.aborted) return false;
    // Not `revokeKey`, which would throw if the demo had just been removed.
    await db.update(keys).set({ revokedAt: now() }).where(eq(keys.id, past.id));
    await resolveFixes(db, start);
    await addPastIncidents(runtime, start, createRandom(SEED), signal);
    await replayWorker(runtime, id, lastDay, start);
    const running = lives.filter(isRunning);
    for (const life of running) catchUp(life, now());
    await post(key, unsent());
    if (signal.aborted) return false;
    await clearAgentIncidents(db, start);
    live = runLive(key, running);
    return true;
  }

  const ready = begin();
  return {
    ready,
    async stop() {
      ending.abort();
      // Whoever waits for `ready` reports its failure.
      await ready.catch(() => undefined);
      await live;
    },
  };
}
