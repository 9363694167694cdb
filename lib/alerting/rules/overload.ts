import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { rows } from '@/db/sql';
import { RECOVERED_AFTER } from '@/lib/alerting/incidents/vocabulary';
import { MINUTE } from '@/lib/core/time';
import type { Watch } from './alert';

const REFUSING_FOR = MINUTE;

/** Refusals with the environment of their key. One that has never had an event stored goes by its own row. */
const refusedSince = (time: number): SQL => sql`(
  select r.*, coalesce(s.env, k.env, 'production') as env from refusals r
  left join (select distinct key_id, env from senders) s using (key_id) left join keys k on k.id::text = r.key_id
  where refused_at > ${time}) r`;

const refusingRow = z.object({ env: z.string(), since: z.number() });

/** The owners of agents that Rollcall turns away are not paged, so whoever runs Rollcall is. */
export const overload: Watch = {
  kind: 'overload',
  async find({ db, now }) {
    const found = await rows(
      db,
      refusingRow,
      sql`select env, min(since) as since from ${refusedSince(now - RECOVERED_AFTER)}
          where refused_at - since >= ${REFUSING_FOR} and not exists (select from members t
            where t.agent is null and (t.env, t.kind) = (r.env, 'overload') and (t.left_at is null or t.left_at >= r.since))
          group by 1`,
    );
    return found.map((row) => ({
      ...row,
      subject: 'overload',
      workspace_id: '',
      cause: 'overload',
      path: '/connect',
      title: 'Rollcall is refusing events',
      summary:
        'Rollcall has answered senders with HTTP 429 or 503 for over a minute. It cannot tell whether their agents are online. Check the load on Rollcall and its database.',
    }));
  },
  follow: ({ now }) => ({
    endings: [['recovered', sql`t.env not in (select env from ${refusedSince(now - RECOVERED_AFTER)})`]],
  }),
};
