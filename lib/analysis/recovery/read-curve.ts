import { z } from 'zod';
import type { Db } from '@/db/sql';
import { noOwnerFilter, scopeFilter } from '@/lib/agents/group-rules/scope';
import { name, range, resolveRange } from '@/lib/core/api/queries';
import { iso } from '@/lib/core/time';
import { curveOf } from './curve';
import { readOutages } from './outage-days';
import type { RecoveryCurve } from './replies';

export const curveQuery = z.object({
  ...range,
  workspace_id: name.optional(),
  agent_id: name.optional(),
  release: name.optional(),
  ...scopeFilter,
  ...noOwnerFilter,
});

/** Of the outages that began in the range. */
export async function readCurve(
  db: Db,
  env: string,
  query: z.infer<typeof curveQuery>,
  now: number,
): Promise<RecoveryCurve> {
  const { from, to } = resolveRange(query, now);
  const outages = await readOutages(db, { ...query, env, from, to });
  return { as_of: iso(now), from: iso(from), to: iso(to), ...curveOf(outages, now) };
}
