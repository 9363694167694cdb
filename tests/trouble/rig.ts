import type { Db } from '@/db/sql';
import { incidentsQuery, listIncidents } from '@/lib/incidents/list-incidents';
import { closeIncident } from '@/lib/trouble/close-incident';
import { DEFAULT_RULES, thresholdsChange } from '@/lib/trouble/replies';
import { setThresholds } from '@/lib/trouble/thresholds';
import { trackTrouble } from '@/lib/trouble/track-trouble';
import { openFleet } from '../support/fleet';

export const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));

/** A fleet, and its incidents of one kind, newest first. */
export async function openRig(db: Db, kind: string) {
  const fleet = await openFleet(db);
  return {
    ...fleet,
    /** At this time the events arrive, and two replicas look at once. */
    async look(seconds: number, ...events: (object | object[])[]) {
      await fleet.runUntil(seconds);
      await fleet.send(events.flat());
      await fleet.senders();
      await Promise.all([trackTrouble(db, fleet.now()), trackTrouble(db, fleet.now())]);
      return (await listIncidents(db, fleet.env, incidentsQuery.parse({ kind }), fleet.now())).incidents;
    },
    close: (id: number) => closeIncident(db, fleet.env, id, 'Responder', fleet.now()),
    set: (change: object) =>
      setThresholds(
        db,
        fleet.env,
        thresholdsChange.parse({ [kind]: { ...DEFAULT_RULES[kind], ...change } }),
        'Admin',
        fleet.now(),
      ),
  };
}

export const OPEN = { status: 'open' };
export const RESOLVED = { status: 'resolved' };
