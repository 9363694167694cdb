import type { Fields } from '@/lib/events/text';
import { MINUTE, SECOND } from '@/lib/time';
import { LASTING } from './agent-history';
import { NEW_RELEASE } from './cast';
import { LIVE_INTERVAL, type Life } from './life';
import type { Random } from './random';
import { operationAt } from './worker-events';

/** Carries the lives on to `now`, and returns the events that they have sent by then. */
export function carryOn(lives: readonly Life[], now: number, random: Random): Fields[] {
  const signals = lives.flatMap((life) => {
    const { fate } = life.agent;
    if (fate !== 'silent' && fate !== 'stopped' && life.time + LIVE_INTERVAL <= now) {
      life.time = now;
      const refusal = LASTING[fate];
      if (refusal) life.beat({ ok: false, ...refusal });
      else if (fate === 'flapping' && random.chance(LIVE_INTERVAL / (3 * MINUTE))) {
        life.retry([{ reason: 'network_error' }, { reason: 'network_error' }]);
        life.rejoin();
      } else life.beat();
    }
    const unsent = life.events.findIndex(({ time }) => Number(time) > now);
    return life.events.splice(0, unsent < 0 ? life.events.length : unsent);
  });
  return [...signals, ...(random.chance(SECOND / MINUTE) ? operationAt(now, NEW_RELEASE, random) : [])];
}
