import { z } from 'zod';
import type { Db } from '@/db/sql';
import type { Caller } from '@/lib/access/auth/caller';
import { conceal } from '@/lib/access/auth/diagnostics';
import { readIncident } from '@/lib/alerting/incidents/read-incident';
import { listDeliveries } from '@/lib/alerting/notifications/list-deliveries';
import { readIncidentCost } from '@/lib/analysis/availability/incident-cost';
import { bucketing } from '@/lib/core/api/queries';
import type { Settings } from '@/lib/core/settings';
import { writeUpMarkdown } from './write-up';

const MOST_DELIVERIES = 1000;

export const writeUpQuery = z.object({ tz: bucketing.tz.describe('The IANA zone of its times.') });

interface WriteUpCall {
  db: Db;
  env: string;
  caller: Caller;
  settings: Settings;
  now: number;
}

/** In Markdown, with only what the caller may see. */
export async function readWriteUp(call: WriteUpCall, id: number, tz: string): Promise<string> {
  const { db, env, caller, settings, now } = call;
  const detail = await readIncident(db, env, id, now);
  const cost = await readIncidentCost(db, detail.incident, now);
  const { deliveries } = await listDeliveries(call, { incident: id, limit: MOST_DELIVERIES });
  const url = `${settings.publicUrl}/incident?${new URLSearchParams({ id: String(id), env })}`;
  return writeUpMarkdown({ detail: conceal(caller, detail), cost, deliveries: deliveries.toReversed(), url, tz });
}
