import { z } from 'zod';
import type { Db } from '@/db/sql';
import { scopeFilter } from '@/lib/agents/group-rules/scope';
import { pageOf } from '@/lib/core/api/page-of';
import { listOf, name, paging, range, resolveRange } from '@/lib/core/api/queries';
import { sum } from '@/lib/core/collections';
import { iso } from '@/lib/core/time';
import { type Alike, worstFirst } from './judge';
import { judgeWorkspaces } from './judge-workspaces';
import { type Named, readWorkspaces } from './read-workspaces';
import type { WorkspaceList } from './replies';
import { STATUSES } from './vocabulary';

export const workspacesQuery = z.object({
  ...range,
  ...paging,
  status: listOf(STATUSES).optional(),
  q: name.optional(),
  workspace_id: name.optional(),
  release: name.optional(),
  ...scopeFilter,
});

export async function listWorkspaces(
  db: Db,
  env: string,
  query: z.infer<typeof workspacesQuery>,
  now: number,
): Promise<WorkspaceList> {
  const { from, to } = resolveRange(query, now);
  const scope = { ...query, env, from, to };
  const found = await judgeWorkspaces(db, scope, now);
  const matching = rank(found.filter(({ status }) => query.status?.includes(status) ?? true));
  const { page, next_cursor } = pageOf(matching, query, ({ id }) => id);
  return {
    from: iso(from),
    to: iso(to),
    counts: Object.fromEntries(
      STATUSES.map((status) => [status, sum(found, (alike) => (alike.status === status ? alike.ids.length : 0))]),
    ) as WorkspaceList['counts'],
    total: matching.length,
    workspaces: await readWorkspaces(db, scope, page),
    next_cursor,
  };
}

/** Worst first, and then by id. */
function rank(found: readonly Alike[]): Named[] {
  const ties: Alike[][] = [];
  for (const alike of found.toSorted(worstFirst)) {
    const last = ties.at(-1);
    if (last?.[0] && worstFirst(last[0], alike) === 0) last.push(alike);
    else ties.push([alike]);
  }
  return ties.flatMap((tied) =>
    tied.flatMap(({ ids, facts }) => ids.map((id) => ({ id, facts }))).sort((a, b) => (a.id < b.id ? -1 : 1)),
  );
}
