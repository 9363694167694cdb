import { setTimeout as sleep } from 'node:timers/promises';
import { DEMO_ENV } from '@/lib/auth/caller';
import { createKey } from '@/lib/auth/keys';
import { chunks } from '@/lib/collections';
import type { Fields } from '@/lib/events/text';
import type { Receipt } from '@/lib/ingest/replies';
import type { Runtime } from '@/lib/runtime';
import { SECOND } from '@/lib/time';
import { liveThrough } from './agent-history';
import { CAST } from './cast';
import { carryOn } from './live-fleet';
import { createRandom } from './random';
import { clearDemo } from './remove-demo';
import { workerHistory } from './worker-events';

const BATCH = 5000;

/** Posts six days of history to this server, as any sender would, then keeps the fleet alive until its key is gone. */
export async function startDemo({ db, log, now }: Runtime, url: string): Promise<{ stop: () => Promise<void> }> {
  await clearDemo(db);
  const { key } = await createKey(db, { name: 'Demo fleet', kind: 'ingest', env: DEMO_ENV }, now());
  const post = (events: Fields[]): Promise<Response> =>
    fetch(`${url}/api/v1/events`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}` },
      body: JSON.stringify(events),
    });

  const random = createRandom(20_260_301);
  const start = now();
  const lives = CAST.map((agent) => liveThrough(agent, start, random));
  for (const events of chunks([...workerHistory(start, random), ...carryOn(lives, start, random)], BATCH)) {
    const response = await post(events);
    const { rejected = [] } = (await response.json()) as Partial<Receipt>;
    // With a short retention, the oldest days are simply left out.
    const fault = rejected.find(({ code }) => code !== 'too_old')?.message;
    if (fault || (!response.ok && rejected.length === 0)) {
      throw new Error(`The demo's history was refused: ${fault ?? `HTTP ${response.status}`}`);
    }
  }

  const stopping = new AbortController();
  const running = (async (): Promise<void> => {
    while (!stopping.signal.aborted) {
      const response = await post(carryOn(lives, now(), random)).catch((err) =>
        log.warn({ err }, 'The demo could not report'),
      );
      await response?.body?.cancel();
      if (response?.status === 401) return;
      await sleep(SECOND, undefined, stopping).catch(() => undefined);
    }
  })();
  return {
    stop: () => {
      stopping.abort();
      return running;
    },
  };
}
