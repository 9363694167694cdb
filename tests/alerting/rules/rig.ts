import type { Db } from '@/db/sql';
import { incidentsQuery, listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { closeIncident } from '@/lib/alerting/rules/close-incident';
import { DEFAULT_RULES, thresholdsChange } from '@/lib/alerting/rules/replies';
import { setThresholds } from '@/lib/alerting/rules/thresholds';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { openFleet } from '@/tests/support/fleet';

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
      await Promise.all([trackAlerts(db, fleet.now()), trackAlerts(db, fleet.now())]);
      return (await listIncidents(db, fleet.env, incidentsQuery.parse({ kind }))).incidents;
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
