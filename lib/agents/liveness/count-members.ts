import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';
import { groupBy } from '@/lib/core/collections';
import { STATES } from './states';

const countRow = z.object({
  group_id: z.number().nullable(),
  state: z.enum(STATES),
  count: z.number(),
  doubtful: z.number(),
  behind: z.boolean(),
});
export type MemberCount = z.infer<typeof countRow>;

/** By group, the rows of `agentsAt` that meet a condition. */
export async function countMembers(db: Db, agents: SQL, condition: SQL): Promise<Map<number | null, MemberCount[]>> {
  const found = await rows(
    db,
    countRow,
    // The offset hides the fleet's size from the planner, which would sort where a small hash table will do.
    sql`select nullif(part, 0) as group_id, state, count(*), count(*) filter (where healthy = 0) as doubtful, bool_or(behind) as behind
        from (select coalesce(group_id, 0) as part, state, healthy, rules_digest <> coalesce(group_digest, 0) as behind
              from ${agents} where ${condition} offset 0) members
        group by part, state`,
  );
  return groupBy(found, ({ group_id }) => group_id);
}
