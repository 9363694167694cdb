import { maintain } from '@/db/drivers';
import { applyGroups } from '@/lib/agents/groups/apply-groups';
import { noteSilences } from '@/lib/agents/liveness/note-silences';
import { observe } from '@/lib/agents/liveness/observe';
import { OBSERVE_EVERY_MS } from '@/lib/agents/liveness/observed';
import { trackIncidents } from '@/lib/alerting/incidents/track-incidents';
import { planWindows } from '@/lib/alerting/mutes/repeating-mutes';
import { deliverMessages, finishDeliveries } from '@/lib/alerting/notifications/deliver-messages';
import { planMessages } from '@/lib/alerting/notifications/plan-messages';
import { planDigests } from '@/lib/alerting/review/plan-digests';
import { trackAlerts } from '@/lib/alerting/rules/track-alerts';
import { countSpans } from '@/lib/analysis/availability/count-spans';
import { rollUpPools } from '@/lib/analysis/availability/pool-rollups';
import { regroup } from '@/lib/analysis/failures/regroup/regroup';
import { reviewMissed } from '@/lib/analysis/operations/needs/review-commits';
import { packOutages } from '@/lib/analysis/recovery/outage-days';
import { expireReports } from '@/lib/analysis/reports/handles';
import { HOUR, MINUTE, SECOND } from '@/lib/core/time';
import { reportUnreadable } from '@/lib/server/encryption/report-unreadable';
import { warnOfLowDisk } from '@/lib/server/health/check-disk';
import { pingWatchdog } from '@/lib/server/health/watchdog';
import { applyRetention } from '@/lib/server/retention/apply-retention';
import { packSignals } from '@/lib/server/retention/pack-signals';
import type { Runtime } from '@/lib/web/runtime';

export interface Job {
  name: string;
  everyMs: number;
  /** Whose connections it uses, if not those of the other jobs. */
  workload?: 'ingest' | 'paging';
  /** Work that comes in steps resolves to true while it has more, and then rests only as long as the step took. */
  run: (runtime: Runtime) => Promise<unknown>;
  /** At shutdown, for work that outlasts a run. */
  finish?: (runtime: Runtime) => Promise<void>;
}

/** The background work. Every replica runs all of it. */
export const JOBS: Job[] = [
  {
    name: 'observe',
    everyMs: OBSERVE_EVERY_MS,
    workload: 'ingest',
    async run({ db, writeQueue, now }) {
      await writeQueue.checkRoom();
      if (!writeQueue.isBlocked()) await observe(db, now());
    },
  },
  { name: 'silences', everyMs: SECOND, workload: 'paging', run: ({ db, now }) => noteSilences(db, now()) },
  { name: 'groups', everyMs: 2 * SECOND, run: ({ db, now }) => applyGroups(db, now) },
  { name: 'mutes', everyMs: MINUTE, run: ({ db, now }) => planWindows(db, now()) },
  { name: 'spans', everyMs: 2 * SECOND, run: ({ db, now }) => countSpans(db, now) },
  { name: 'pools', everyMs: 10 * SECOND, run: ({ db, now }) => rollUpPools(db, now()) },
  { name: 'outages', everyMs: 10 * SECOND, run: ({ db }) => packOutages(db) },
  { name: 'senders', everyMs: SECOND, run: ({ writeQueue }) => writeQueue.stats.flush() },
  { name: 'incidents', everyMs: SECOND, workload: 'paging', run: ({ db, now }) => trackIncidents(db, now()) },
  { name: 'alerts', everyMs: 10 * SECOND, workload: 'paging', run: ({ db, now }) => trackAlerts(db, now()) },
  {
    name: 'messages',
    everyMs: SECOND,
    workload: 'paging',
    run: ({ db, settings, now }) => planMessages(db, settings.publicUrl, now()),
  },
  { name: 'deliveries', everyMs: SECOND, workload: 'paging', run: deliverMessages, finish: finishDeliveries },
  { name: 'digests', everyMs: MINUTE, run: planDigests },
  { name: 'secrets', everyMs: MINUTE, run: reportUnreadable },
  { name: 'watchdog', everyMs: 30 * SECOND, workload: 'paging', run: pingWatchdog },
  { name: 'commits', everyMs: SECOND, run: ({ db, now }) => reviewMissed(db, now(), now() - MINUTE) },
  { name: 'regroup', everyMs: 2 * SECOND, run: ({ db, now }) => regroup(db, now()) },
  { name: 'reports', everyMs: MINUTE, run: ({ db, now }) => expireReports(db, now()) },
  { name: 'retention', everyMs: HOUR, run: ({ db, settings, now }) => applyRetention(db, settings, now()) },
  { name: 'packing', everyMs: MINUTE, run: ({ db, settings, now }) => packSignals(db, settings, now()) },
  { name: 'disk', everyMs: 5 * MINUTE, run: warnOfLowDisk },
  { name: 'vacuum', everyMs: MINUTE, run: ({ db }) => maintain(db) },
];
