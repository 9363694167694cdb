import { type SQL, sql } from 'drizzle-orm';
import { SECOND } from '@/lib/core/time';

/** All agents are read for deadlines this often. One that falls before the next sweep is kept in `agent_checks`. */
export const SWEEP_EVERY = 30 * SECOND;
export const CHECKED_AHEAD = SWEEP_EVERY + 5 * SECOND;

/** For the passes `r` of the fold: asks the incident job to judge each agent that is not plainly well, or failing as before. */
export const askForChecks = (now: number): SQL => sql`insert into agent_checks (agent, due_at)
  select id, 0 from r where flags is not null or not repeats and (
    stuck_at is not null or crashed or no_progress_ms >= stall_ms or lifecycle <> 'active' or due_at < ${now + CHECKED_AHEAD}
    or (select true from members where agent = r.id and left_at is null limit 1))`;
