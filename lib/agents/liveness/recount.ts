import { type SQL, sql } from 'drizzle-orm';
import { type AgentState, hasExited } from './agent-state';

// Whatever may change an agent's spans leaves a mark on its row. The job `spans` counts it again, and until then each read does.

/** Assignments to `agents`. Nothing is marked where `from` is null. */
export const markForRecount = (from: SQL = sql`0`): SQL =>
  sql`recount_from = least(agents.recount_from, ${from}), recount_at = case when ${from} is null then agents.recount_at else 0 end`;

/** It reports, and all is well, so its latest span simply goes on. */
export const isCalm = ({ last, outage, pause }: AgentState): boolean =>
  last !== undefined && !hasExited(last) && !outage?.confirmed && !pause;

/** Its signals from here on can change no span that ended before this. */
export const settledUntil = ({ last, outage, pause }: AgentState): number =>
  Math.min(last?.at ?? 0, outage?.startedAt ?? Number.POSITIVE_INFINITY, pause?.from ?? Number.POSITIVE_INFINITY);
