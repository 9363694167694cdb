import type { Db } from '@/db/sql';
import type { Limits } from '@/lib/alerting/notifications/hears';
import { readScopes } from '@/lib/alerting/notifications/read-scopes';
import type { Scopes } from '@/lib/alerting/notifications/replies';
import type { Period } from '@/lib/analysis/availability/period';
import { sum } from '@/lib/core/collections';
import { readReview } from './read-review';
import type { ReviewReply } from './replies';

/** More would not fit in a chat message. */
const MOST_PARTS = 20;
const ALL_GROUPS = 1000;

/** What one review can cover: an environment, and at most one owner and one workspace. */
export interface DigestScope {
  env: string;
  owner: string | undefined;
  workspace_id: string | undefined;
}

export interface DigestFacts {
  week: Period;
  tz: string;
  /** Those with the most agents first. */
  parts: (DigestScope & { review: ReviewReply })[];
  /** How many more parts have agents. */
  leftOut: number;
}

function scopesOf(limits: Limits, { environments }: Scopes): (DigestScope & { agents: number })[] {
  return environments
    .filter(({ env }) => (limits.environment ?? env) === env)
    .flatMap(({ env, workspaces: all, owners }) => {
      const own: { owner: string | undefined; workspaces: typeof all }[] = limits.owners
        ? owners.filter(({ owner }) => limits.owners?.includes(owner))
        : [{ owner: undefined, workspaces: all }];
      const places = limits.workspaces?.filter((name) => all.some(({ workspace_id }) => workspace_id === name));
      return own.flatMap(({ owner, workspaces }) => {
        const counts = new Map(workspaces.map(({ workspace_id, agents }) => [workspace_id, agents]));
        return (places ?? [undefined]).map((workspace_id) => ({
          env,
          owner,
          workspace_id,
          agents:
            workspace_id === undefined ? sum(workspaces, ({ agents }) => agents) : (counts.get(workspace_id) ?? 0),
        }));
      });
    })
    .sort((a, b) => b.agents - a.agents);
}

const saysSomething = ({ totals, targets, response }: ReviewReply): boolean =>
  totals.expected_ms + totals.runs.n + targets.no_data + response.owners.length > 0;

/** The reviews of one week that a channel's environment, owners and workspaces take in. */
export async function readDigest(db: Db, limits: Limits, week: Period, tz: string, now: number): Promise<DigestFacts> {
  const scopes = scopesOf(limits, await readScopes(db));
  const parts: DigestFacts['parts'] = [];
  for (const { env, owner, workspace_id, agents } of scopes.slice(0, MOST_PARTS)) {
    const query = { from: week.from, to: week.to, tz, by: 'group', limit: ALL_GROUPS, owner, workspace_id } as const;
    const review = await readReview(db, env, query, now);
    if (agents > 0 || saysSomething(review)) parts.push({ env, owner, workspace_id, review });
  }
  return { week, tz, parts, leftOut: scopes.slice(MOST_PARTS).filter(({ agents }) => agents > 0).length };
}
