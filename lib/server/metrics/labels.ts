import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';

/** No group or environment can have either name. */
const NONE = '(none)';
export const OTHER = '(other)';

/** How many get series of their own. */
export const LIMITS = { envs: 20, groups: 500 };

export type GroupLabels = { env: string; group: string; owner: string };

/**
 * The labels of a group, or of an environment's agents that are in none. What is over a limit shares `(other)`, and so
 * is summed. Groups with a target are named first, since alerts need them, and then the oldest, so that series last.
 */
export function labelGroups(
  groupsByEnv: Map<string, StoredGroup[]>,
  home: string,
): (env: string, group?: StoredGroup) => GroupLabels {
  const envs = new Set([...new Set([home, ...groupsByEnv.keys()])].slice(0, LIMITS.envs));
  const lacksTarget = ({ definition }: StoredGroup): number => Number(definition.target === null);
  const named = [...envs]
    .flatMap((env) => groupsByEnv.get(env) ?? [])
    .sort((a, b) => lacksTarget(a) - lacksTarget(b) || a.id - b.id)
    .slice(0, LIMITS.groups);
  const ids = new Set(named.map(({ id }) => id));
  const ownerOf = ({ env, definition }: StoredGroup): string => `${env} ${definition.owner}`;
  const owners = new Set(named.map(ownerOf));
  return (env, group) => {
    if (!envs.has(env)) return { env: OTHER, group: OTHER, owner: OTHER };
    if (!group) return { env, group: NONE, owner: NONE };
    const { owner } = group.definition;
    return {
      env,
      group: ids.has(group.id) ? group.name : OTHER,
      owner: owner === null ? NONE : owners.has(ownerOf(group)) ? owner : OTHER,
    };
  };
}
