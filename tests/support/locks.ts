import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { type Db, hasRows } from '@/db/sql';

const WAITING = sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;

/** Resolves once a statement on this PostgreSQL database waits for a lock. */
export const untilBlocked = (db: Db) => expect.poll(() => hasRows(db, WAITING), { timeout: 30_000 }).toBe(true);
