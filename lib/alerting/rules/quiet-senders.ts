import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { rows, unnest } from '@/db/sql';
import { listQuietSenders, type QuietSender } from '@/lib/ingest/senders/judge-senders';
import { type Alert, takenUp, type Watch } from './alert';

function toAlert({ env, id, since, service, keyName }: QuietSender): Alert {
  const name = service ?? `The sender with the key ${keyName}`;
  return {
    env,
    subject: id,
    workspace_id: '',
    cause: name,
    since,
    path: '/connect',
    title: `${name} has stopped sending events`,
    summary:
      'The gap since its last event is much longer than usual. Rollcall cannot see this sender’s failures until it sends again.',
  };
}

const senderRow = z.object({ id: z.string() });
const senderHas = (condition: SQL): SQL =>
  sql`exists (select from senders s left join keys k on k.id::text = s.key_id where s.id = t.subject and (${condition}))`;

export const quietSenders: Watch = {
  kind: 'quiet_sender',
  async find({ db, now }) {
    const quiet = await listQuietSenders(db, now);
    if (quiet.length === 0) return [];
    const listed = unnest('q', quiet, {
      env: ['text', ({ env }) => env],
      id: ['text', ({ id }) => id],
      since: ['bigint', ({ since }) => since],
    });
    const fresh = await rows(
      db,
      senderRow,
      sql`select id from ${listed} where not exists (${takenUp('quiet_sender', sql`q.env`, sql`q.id`, sql`q.since`)})`,
    );
    const ids = new Set(fresh.map(({ id }) => id));
    return quiet.filter(({ id }) => ids.has(id)).map(toAlert);
  },
  follow: () => ({
    endings: [
      ['recovered', senderHas(sql`last_heard_at > t.down_at`)],
      ['ended', senderHas(sql`dismissed_at >= last_heard_at or k.revoked_at is not null`)],
    ],
  }),
};
