import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { channels } from '@/db/schema/notifications';
import type { Db } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { invalidField, Problem } from '@/lib/core/api/problem';
import { CHANNEL_KINDS } from './channels';
import type { ChannelKind } from './channels/kind';
import type { Limits } from './hears';

export type ChannelRow = typeof channels.$inferSelect;

export function kindOf(name: string): ChannelKind {
  const kind = Object.entries(CHANNEL_KINDS).find(([known]) => known === name)?.[1];
  if (!kind) throw invalidField('kind', `Use one of ${Object.keys(CHANNEL_KINDS).join(', ')}.`);
  return kind;
}

export const noChannel = (id: number): Problem => new Problem(404, `There is no channel ${id}.`);

export async function findChannel(db: Db, id: number, lock?: 'no key update' | 'update'): Promise<ChannelRow> {
  const query = db
    .select()
    .from(channels)
    .where(and(eq(channels.id, id), isNull(channels.deletedAt)));
  const [row] = await (lock ? query.for(lock) : query);
  if (!row) throw noChannel(id);
  return row;
}

export const limitsOf = (row: Pick<ChannelRow, keyof Limits>): Limits => ({
  environment: row.environment,
  workspaces: JSON.parse(row.workspaces ?? 'null'),
  owners: JSON.parse(row.owners ?? 'null'),
  kinds: JSON.parse(row.kinds ?? 'null'),
  digest: JSON.parse(row.digest ?? 'null'),
});

/** A condition on `channels c`. */
export const takesEnvironment = (env: SQL): SQL =>
  sql`(c.deleted_at is null and ${env} <> ${DEMO_ENV} and (c.environment is null or c.environment = ${env}))`;

/** The name of `channels c`, for the record of what it was told. The demo's was never more than a name. */
export const NAME_IN_LOG = sql`(c.name || case when c.deleted_at is null or c.environment = ${DEMO_ENV} then '' else ' (deleted)' end)`;
