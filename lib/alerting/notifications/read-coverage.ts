import { eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { groups } from '@/db/schema/groups';
import { type Db, rows } from '@/db/sql';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { INCIDENT_KINDS, type IncidentKind } from '@/lib/alerting/incidents/vocabulary';
import { kindsOff } from '@/lib/alerting/rules/replies';
import { readThresholds } from '@/lib/alerting/rules/thresholds';
import { workspacesOf } from '@/lib/analysis/search/known-values';
import { groupBy } from '@/lib/core/collections';
import type { EncryptionKeys } from '@/lib/core/encryption';
import { hasWorkspace, hears } from './hears';
import { isSending, readChannelsOf } from './read-channels';
import type { Coverage } from './replies';

const NAMED = 10;

const workspaceRow = z.object({ workspace_id: z.string() });
const placeRow = workspaceRow.extend({ group_id: z.number().nullable() });

/** The trouble that would reach no channel. A mute is no gap: someone chose it. */
export async function readCoverage(db: Db, keys: EncryptionKeys, env: string): Promise<Coverage> {
  if (env === DEMO_ENV) return { gaps: [] };
  const channels = (await readChannelsOf(db, keys, env)).filter(isSending);

  /** `readWorkspaces` may pass over every agent, so it is called only where the answer depends on it. */
  async function findGap(
    kind: IncidentKind,
    { name: group, owner }: { name: string | null; owner: string | null },
    readWorkspaces: () => Promise<{ workspace_id: string }[]>,
  ): Promise<Coverage['gaps']> {
    const concern = { env, kind, owner, workspace_id: null, muted: false };
    const isHeardIn = (workspace_id: string | null): boolean =>
      channels.some((channel) => hears(channel, { ...concern, workspace_id }));
    if (isHeardIn(null)) return [];
    const known = hasWorkspace(kind) ? (await readWorkspaces()).map(({ workspace_id }) => workspace_id) : [];
    const lacking = known.filter((workspace) => !isHeardIn(workspace));
    if (known.length > 0 && lacking.length === 0) return [];
    if (known.length === 0 && hasWorkspace(kind)) {
      // Nobody knows yet where its trouble will be. With every agent in a group, none is left to cover.
      const isHeardSomewhere = channels.some((channel) => hears({ ...channel, workspaces: null }, concern));
      if (isHeardSomewhere || (kind === 'agents' && group === null)) return [];
    }
    const isPartial = lacking.length < known.length;
    const workspaces = isPartial ? { count: lacking.length, names: lacking.slice(0, NAMED) } : null;
    return [{ kind, group, owner, workspaces }];
  }

  let places: Map<number | null, z.infer<typeof placeRow>[]> | undefined;
  const readPlaces = async (groupId: number | null): Promise<z.infer<typeof placeRow>[]> => {
    const statement = sql`select distinct group_id, workspace_id from agents
      where env = ${env} and lifecycle is distinct from 'retired' order by 2`;
    places ??= groupBy(await rows(db, placeRow, statement), ({ group_id }) => group_id);
    return places.get(groupId) ?? [];
  };
  let all: z.infer<typeof workspaceRow>[] | undefined;
  const readAll = async (): Promise<z.infer<typeof workspaceRow>[]> => {
    all ??= await rows(db, workspaceRow, sql`select distinct workspace_id from (${workspacesOf(env)}) w order by 1`);
    return all;
  };

  const noGroup = { id: null, name: null, owner: null };
  const saved = await db.select().from(groups).where(eq(groups.env, env)).orderBy(groups.name);
  const off = kindsOff((await readThresholds(db, env)).rules);
  const gaps: Coverage['gaps'] = [];
  for (const group of [noGroup, ...saved]) gaps.push(...(await findGap('agents', group, () => readPlaces(group.id))));
  for (const kind of INCIDENT_KINDS.filter((one) => one !== 'agents' && !off.includes(one)))
    gaps.push(...(await findGap(kind, noGroup, readAll)));
  return { gaps };
}
