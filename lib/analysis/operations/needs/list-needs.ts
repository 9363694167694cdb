import { getTableColumns, sql } from 'drizzle-orm';
import { z } from 'zod';
import { needs } from '@/db/schema/failures';
import { all, type Db, equals } from '@/db/sql';
import { RECOVERY } from '@/lib/analysis/classify/remedies';
import { inspectionOf } from '@/lib/analysis/operations/advise';
import { questionOf } from '@/lib/analysis/operations/doubts';
import { readEvidence } from '@/lib/analysis/operations/evidence';
import type { Findings } from '@/lib/analysis/operations/replies';
import { paginate, readCursor } from '@/lib/core/api/cursor';
import { name, paging } from '@/lib/core/api/queries';
import { iso, isoOrNull } from '@/lib/core/time';
import type { Operation, RecoveryEntry } from '@/lib/events/event';
import { readFindings, toFindings } from './findings';
import { entryQuestion, IS_OPEN, isOpen, type NeedRow, operationOf } from './need-rows';
import type { Need, NeedList } from './replies';

export const needsQuery = z.object({
  ...paging,
  status: z.enum(['open', 'settled']).default('open'),
  workspace_id: name.optional(),
  agent_id: name.optional().describe('Only commits whose operation names this agent.'),
  /** One item, whatever its status. */
  id: z.coerce.number().pipe(z.int32().min(1)).optional(),
});

export async function toNeeds(db: Db, found: readonly NeedRow[]): Promise<Need[]> {
  const [operations, ofEntries] = await Promise.all([
    readEvidence(db, found.filter(({ kind }) => kind === 'commit').map(operationOf)),
    readFindings(
      db,
      found.filter(({ kind }) => kind === 'recovery'),
    ),
  ]);
  const ofCommits = new Map(operations.map((own) => [own.need?.id, toFindings(own.findings, questionOf(own))]));
  return found.map((row) =>
    toNeed(row, ofCommits.get(row.id) ?? toFindings(ofEntries.get(row.id) ?? [], entryQuestion(row))),
  );
}

function toNeed(row: NeedRow, findings: Findings): Need {
  const { id, kind, workspaceId: workspace_id } = row;
  const event = kind === 'commit' ? (JSON.parse(row.evidence) as Operation) : undefined;
  const entry = kind === 'recovery' ? (JSON.parse(row.evidence) as RecoveryEntry) : undefined;
  return {
    id,
    kind,
    workspace_id,
    open: isOpen(row),
    first_at: iso(row.firstAt),
    latest_at: iso(row.latestAt),
    operation: event
      ? {
          ref: row.subject,
          operation_id: event.operation_id ?? null,
          name: event.operation,
          error_code: event.error_code?.toString() ?? null,
        }
      : null,
    entry: entry ? { commit_id: entry.commit_id, state: entry.state, message: entry.message } : null,
    steps: event ? inspectionOf([event]) : [...RECOVERY.steps],
    cleared_at: isoOrNull(row.clearedAt),
    cleared_as: row.clearedAs,
    ...findings,
  };
}

/** Open items come oldest first, and settled ones latest first. */
export async function listNeeds(db: Db, env: string, query: z.infer<typeof needsQuery>): Promise<NeedList> {
  const inScope = all(
    sql`env = ${env}`,
    equals(sql`workspace_id`, query.workspace_id),
    query.agent_id === undefined
      ? undefined
      : sql`id in (select need from need_agents where env = ${env} and agent_id = ${query.agent_id})`,
  );
  const wantsOpen = query.status === 'open';
  const place = wantsOpen ? sql`first_at` : sql`-greatest(cleared_at, settled_at)`;
  const cursor = readCursor(query.cursor, 2);
  const after = cursor && sql`(${place}, id) > (${cursor[0]}::bigint, ${cursor[1]}::bigint)`;
  const [found, open] = await Promise.all([
    db
      .select({ ...getTableColumns(needs), place: sql`${place}`.mapWith(Number) })
      .from(needs)
      .where(all(inScope, equals(sql`id`, query.id) ?? (wantsOpen ? IS_OPEN : sql`not ${IS_OPEN}`), after))
      .orderBy(place, needs.id)
      .limit(query.limit + 1),
    db.$count(needs, all(inScope, IS_OPEN)),
  ]);
  const { page, next_cursor } = paginate(found, query.limit, (row) => [row.place, row.id]);
  return { open, needs: await toNeeds(db, page), next_cursor };
}
