import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, rows } from '@/db/sql';

const PROFILES_A_STATEMENT = 5000;
/** With more, matching heartbeats lie close enough together to be found without a list. */
const MOST = 10_000;

const profileRow = z.object({ agent: z.number(), digest: z.number() });
export type Profile = z.infer<typeof profileRow>;
const agentRow = profileRow.pick({ agent: true });

/** The day's profiles that fit a condition on `profiles p` and `agents a`, or undefined if very many do. */
export async function findProfiles(db: Db, day: number, condition: SQL): Promise<Profile[] | undefined> {
  const found: Profile[] = [];
  for (let after: number | undefined = 0; after !== undefined; ) {
    const [last]: { agent: number }[] = await rows(
      db,
      agentRow,
      sql`select agent from profiles where day = ${day} and agent > ${after} order by agent offset ${PROFILES_A_STATEMENT} limit 1`,
    );
    const among = (id: SQL): SQL => sql`${id} > ${after} and ${id} <= ${last?.agent ?? 2 ** 31 - 1}`;
    const fitting = await rows(
      db,
      profileRow,
      sql`select p.agent, p.digest from profiles p join agents a on a.id = p.agent
          where p.day = ${day} and ${among(sql`p.agent`)} and ${among(sql`a.id`)} and ${condition} limit ${MOST + 1}`,
    );
    if (found.push(...fitting) > MOST) return undefined;
    after = last?.agent;
  }
  return found;
}
