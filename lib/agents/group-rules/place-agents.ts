import { inArray, sql } from 'drizzle-orm';
import { z } from 'zod';
import { groups } from '@/db/schema/groups';
import { type Columns, type Db, rows, unnest } from '@/db/sql';
import { readGroups } from './group-rows';
import { bestGroup } from './match';
import { DEFAULT_RULES, type Rules, rulesOf } from './rules';

/** What a group's `match` looks at. */
export interface Traits {
  id: number;
  env: string;
  workspace_id: string;
  agent_id: string;
  service?: string;
  host?: string;
  labels?: Record<string, string>;
}

export interface Placement {
  groupId: number | null;
  rules: Rules;
  rulesDigest: number;
}

export const NO_GROUP: Placement = { groupId: null, rules: DEFAULT_RULES, rulesDigest: 0 };

const TRAITS: Columns<Traits> = {
  id: ['int', ({ id }) => id],
  env: ['text', ({ env }) => env],
  workspace_id: ['text', ({ workspace_id }) => workspace_id],
  agent_id: ['text', ({ agent_id }) => agent_id],
  service: ['text', ({ service }) => service],
  host: ['text', ({ host }) => host],
  labels: ['jsonb', ({ labels }) => labels && JSON.stringify(labels)],
  heard: ['boolean', () => true],
};

const placedRow = z.object({ id: z.number(), group_id: z.number().nullable() });

/** The group and rules of each agent, by its id. Only those in `changed` are matched anew. */
export async function placeAgents(
  tx: Db,
  agents: readonly { id: number; groupId: number | null }[],
  changed: readonly Traits[],
): Promise<Map<number, Placement>> {
  const groupIds = new Map(agents.map(({ id, groupId }) => [id, groupId]));
  if (changed.length > 0) {
    const matching = sql`select a.id, ${bestGroup(sql`g.id`)} as group_id from ${unnest('a', changed, TRAITS)}`;
    for (const { id, group_id } of await rows(tx, placedRow, matching)) groupIds.set(id, group_id);
  }
  const wanted = [...new Set(groupIds.values())].filter((id) => id !== null);
  const found = wanted.length > 0 ? await readGroups(tx, inArray(groups.id, wanted)) : [];
  const placements = new Map<number | null, Placement>(
    found.map(({ id, definition, rulesDigest }) => [id, { groupId: id, rules: rulesOf(definition), rulesDigest }]),
  );
  // The id of a group that has gone stays, for the move that is on its way to find the agent by.
  return new Map([...groupIds].map(([id, groupId]) => [id, placements.get(groupId) ?? { ...NO_GROUP, groupId }]));
}
