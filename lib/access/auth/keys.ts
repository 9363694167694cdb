import { randomUUID } from 'node:crypto';
import { and, desc, eq, isNull } from 'drizzle-orm';
import { z } from 'zod';
import { takeLock } from '@/db/locks';
import { keys } from '@/db/schema/auth';
import { type Db, only } from '@/db/sql';
import { Problem } from '@/lib/core/api/problem';
import type { Settings } from '@/lib/core/settings';
import { iso } from '@/lib/core/time';
import type { Caller, KeyKind } from './caller';
import { endLinksOf, requireStillAdmin } from './grants';
import type { CreatedKey, KeyList, KeySummary } from './replies';
import { hashToken, newToken } from './tokens';

export type KeySettings = Pick<Settings, 'ingestKey' | 'adminKey'>;
export type StoredKey = typeof keys.$inferSelect;

export interface NewKey {
  name: string;
  kind: KeyKind;
  env: string | null;
  diagnostics?: boolean;
}

export const KEY_SHAPE = /^rc_(ingest|read|respond|admin)_[0-9a-f]{48}$/;
const SHOWN_DIGITS = 6;

function summarise({ id, name, kind, env, diagnostics, prefix, createdAt }: StoredKey): KeySummary {
  return { id, name, kind, env, diagnostics, source: 'created', prefix, created_at: iso(createdAt) };
}

/** The keys that the server was started with. They are never stored. */
export function keysInSettings({ ingestKey, adminKey }: KeySettings): { key: string; summary: KeySummary }[] {
  const candidates = [
    { key: ingestKey, name: 'ROLLCALL_INGEST_KEY', kind: 'ingest', env: 'production', diagnostics: false },
    { key: adminKey, name: 'ROLLCALL_ADMIN_KEY', kind: 'admin', env: null, diagnostics: true },
  ] as const;
  return candidates.flatMap(({ key, ...rest }) =>
    key ? [{ key, summary: { id: rest.name, ...rest, source: 'settings', prefix: null, created_at: null } }] : [],
  );
}

/** The reply is the only place where the key itself ever appears. */
export async function createKey(
  db: Db,
  { name, kind, env, diagnostics = false }: NewKey,
  now: number,
  admin?: Caller,
): Promise<CreatedKey> {
  if (admin) await requireStillAdmin(db, admin);
  const token = newToken();
  const key = `rc_${kind}_${token}`;
  const prefix = `rc_${kind}_${token.slice(0, SHOWN_DIGITS)}`;
  const row = { id: randomUUID(), name, kind, env, diagnostics, prefix, hash: hashToken(key), createdAt: now };
  const stored = await db
    .insert(keys)
    .values({ ...row, createdBy: admin?.id })
    .returning();
  return { ...summarise(only(stored)), key };
}

export async function listKeys(db: Db, settings: KeySettings): Promise<KeyList> {
  const stored = await db.select().from(keys).where(isNull(keys.revokedAt)).orderBy(desc(keys.createdAt), keys.id);
  const given = keysInSettings(settings).map(({ summary }) => summary);
  return { keys: [...stored.map(summarise), ...given], next_cursor: null };
}

export async function findKey(db: Db, hash: string): Promise<StoredKey | undefined> {
  const [key] = await db.select().from(keys).where(eq(keys.hash, hash));
  return key;
}

/** The row stays, so that a sender still using the key is told why it is refused. */
export async function revokeKey(db: Db, settings: KeySettings, id: string, now: number): Promise<KeySummary> {
  if (keysInSettings(settings).some(({ summary }) => summary.id === id)) {
    throw new Problem(409, `This key is set by an environment variable. Change or unset ${id}, and restart Rollcall.`);
  }
  await takeLock(db, 'team');
  const [revoked] = z.uuid().safeParse(id).success
    ? await db
        .update(keys)
        .set({ revokedAt: now })
        .where(and(eq(keys.id, id), isNull(keys.revokedAt)))
        .returning()
    : [];
  if (!revoked) throw new Problem(404, 'No active key has this id. The key may already be revoked.');
  await endLinksOf(db, [revoked.id]);
  return summarise(revoked);
}
