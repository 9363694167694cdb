import { trackIncidents } from '@/lib/incidents/track-incidents';
import { noteSilences } from '@/lib/liveness/note-silences';
import { observe } from '@/lib/liveness/observe';
import { OBSERVE_EVERY_MS } from '@/lib/liveness/observed';
import { clearCommits } from '@/lib/needs/note-needs';
import { deliverMessages, finishDeliveries } from '@/lib/notify/deliver-messages';
import { planMessages } from '@/lib/notify/plan-messages';
import { pingWatchdog } from '@/lib/notify/watchdog';
import { expireReports } from '@/lib/reports/handles';
import { applyRetention } from '@/lib/retention/apply-retention';
import { vacuumEmbedded } from '@/lib/retention/vacuum-embedded';
import type { Runtime } from '@/lib/runtime';
import { HOUR, MINUTE, SECOND } from '@/lib/time';
import { trackTrouble } from '@/lib/trouble/track-trouble';

export interface Job {
  name: string;
  everyMs: number;
  run: (runtime: Runtime) => Promise<void>;
  /** At shutdown, for work that outlasts a run. */
  finish?: (runtime: Runtime) => Promise<void>;
}

/** The background work. Every replica runs all of it. */
export const JOBS: Job[] = [
  {
    name: 'observe',
    everyMs: OBSERVE_EVERY_MS,
    run: async ({ db, intake, now }) => (intake.isBlocked() ? undefined : observe(db, now())),
  },
  { name: 'silences', everyMs: SECOND, run: ({ db, now }) => noteSilences(db, now()) },
  { name: 'senders', everyMs: SECOND, run: ({ intake }) => intake.ledger.flush() },
  { name: 'incidents', everyMs: SECOND, run: ({ db, now }) => trackIncidents(db, now()) },
  { name: 'trouble', everyMs: 10 * SECOND, run: ({ db, now }) => trackTrouble(db, now()) },
  { name: 'messages', everyMs: SECOND, run: ({ db, settings, now }) => planMessages(db, settings.publicUrl, now()) },
  { name: 'deliveries', everyMs: SECOND, run: deliverMessages, finish: finishDeliveries },
  { name: 'watchdog', everyMs: 30 * SECOND, run: pingWatchdog },
  // Ingest does this too, but two commits that store a doubt and its proof at once do not see each other's.
  { name: 'commits', everyMs: SECOND, run: ({ db, now }) => clearCommits(db, now() - MINUTE) },
  { name: 'reports', everyMs: MINUTE, run: ({ db, now }) => expireReports(db, now()) },
  { name: 'retention', everyMs: HOUR, run: ({ db, settings, now }) => applyRetention(db, settings, now()) },
  {
    name: 'vacuum',
    everyMs: MINUTE,
    run: async ({ db, settings }) => (settings.databaseUrl ? undefined : vacuumEmbedded(db)),
  },
];
