import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { needs as needsTable } from '@/db/schema/failures';
import { rows } from '@/db/sql';
import { IS_OPEN, type NeedRow } from '@/lib/analysis/operations/needs/need-rows';
import { MINUTE } from '@/lib/core/time';
import { type Alert, NEWS_FOR, takenUp, type Watch, wasLive } from './alert';

const WORDS: Record<NeedRow['kind'], Pick<Alert, 'cause' | 'title' | 'summary'>> = {
  commit: {
    cause: 'unknown_commit',
    title: 'A commit’s result is unknown',
    summary: 'The change may or may not have been written. Check the workspace before you retry.',
  },
  recovery: {
    cause: 'recovery',
    title: 'An interrupted commit needs manual recovery',
    summary: 'The workspace has a commit that was neither completed nor rolled back.',
  },
};

const waitingRow = z.object({
  env: z.string(),
  subject: z.string(),
  workspace_id: z.string(),
  since: z.number(),
  kind: z.enum(needsTable.kind.enumValues),
});

const RAISED_BY = sql`(e.env, e.workspace_id) = (needs.env, needs.workspace_id) and e.wrote is not null`;

// The planner may test rows of other kinds too, whose subjects are not numbers.
const IS_OVER = sql`not exists (select from needs
  where needs.id = case when t.kind = 'need' then t.subject::int end and ${IS_OPEN} and queued_at = t.down_at)`;

export const needs: Watch = {
  kind: 'need',
  async find({ db, now, rulesOf }) {
    const found = await rows(
      db,
      waitingRow,
      sql`select env, id::text as subject, workspace_id, queued_at as since, kind from needs
          where ${IS_OPEN} and queued_at >= ${now - NEWS_FOR} and ${wasLive(sql`latest_at`, sql`queued_at`, RAISED_BY)}
            and not exists (${takenUp('need', sql`needs.env`, sql`needs.id::text`, sql`needs.queued_at`)})`,
    );
    // A retry often settles an unknown commit within seconds.
    return found
      .filter(({ env, since }) => now - since >= rulesOf(env).need.wait_minutes * MINUTE)
      .map(({ kind, ...row }) => ({ ...row, ...WORDS[kind], path: '/needs' }));
  },
  follow: () => ({ endings: [['recovered', IS_OVER]] }),
};
