import { sum } from '@/lib/core/collections';
import { hasWorkspace, hears, type Limits } from './hears';
import type { Channel, Scopes } from './replies';

export const LISTS = { workspaces: 'workspace', owners: 'owner' } as const;
export type List = keyof typeof LISTS;

/** The agents of each known workspace or owner, in one environment or in all. */
export function knownNames(list: List, { environments }: Scopes, environment: string | null): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { env, workspaces, owners } of environments) {
    if (environment !== null && env !== environment) continue;
    const found = list === 'owners' ? owners : workspaces;
    for (const one of found) {
      const name = 'owner' in one ? one.owner : one.workspace_id;
      counts.set(name, (counts.get(name) ?? 0) + one.agents);
    }
  }
  return counts;
}

/** Splits at commas and trims, except that a known name stays as it is. An owner that differs only in case takes its spelling. */
export function tidyNames(list: List, given: string[], scopes: Scopes): string[] {
  const known = knownNames(list, scopes, null);
  const spell = (name: string): string => {
    const alike = known.has(name) ? [] : [...known.keys()].filter((one) => one.toLowerCase() === name.toLowerCase());
    return (list === 'owners' && alike.length === 1 && alike[0]) || name;
  };
  const names = given.flatMap((line) => {
    const whole = [line, line.trim()].find((name) => known.has(name));
    return whole ?? line.split(',').map((name) => spell(name.trim()));
  });
  return [...new Set(names.filter(Boolean))];
}

/** Limits that no incident could ever meet, as a field and a sentence. */
export function contradiction({
  workspaces,
  owners,
  kinds,
}: Omit<Limits, 'digest'>): [field: string, message: string] | undefined {
  const lost = kinds?.find((kind) => (owners ? kind !== 'agents' : workspaces && !hasWorkspace(kind)));
  if (!lost) return undefined;
  return [
    'kinds',
    `An incident of the kind ${lost} has no ${owners ? 'owner' : 'workspace'}, so this channel would never get one. Use a second channel for it.`,
  ];
}

function countAgents(limits: Limits, { environments }: Scopes): number {
  return sum(environments, ({ env, workspaces, owners }) => {
    const takes = (workspace_id: string, owner: string | null): boolean =>
      hears({ ...limits, kinds: null, digest: null }, { env, kind: 'agents', owner, workspace_id, muted: false });
    if (!limits.owners) return sum(workspaces, ({ workspace_id, agents }) => (takes(workspace_id, null) ? agents : 0));
    return sum(owners, ({ owner, workspaces: own }) =>
      sum(own, ({ workspace_id, agents }) => (takes(workspace_id, owner) ? agents : 0)),
    );
  });
}

/** Unknown names are warned of and not refused, since a channel may be set up before its agents first report. */
export function matchScope(limits: Limits, scopes: Scopes): Pick<Channel, 'matching_agents' | 'warnings'> {
  const { environment, kinds } = limits;
  const matching_agents = countAgents(limits, scopes);
  const environments = scopes.environments.map(({ env }) => env);
  if (environment !== null && !environments.includes(environment)) {
    const warning = `There is no environment “${environment}”, so this channel gets nothing. Known: ${environments.join(', ')}.`;
    return { matching_agents, warnings: [warning] };
  }
  const unknown = (list: List): string | undefined => {
    const known = knownNames(list, scopes, environment);
    const names = (limits[list] ?? []).filter((name) => !known.has(name)).map((name) => `“${name}”`);
    return names.length > 0 ? `${environment ?? 'Rollcall'} has no ${LISTS[list]} ${names.join(' or ')}.` : undefined;
  };
  const isIdle = matching_agents === 0 && (kinds?.includes('agents') ?? true);
  const own = scopes.environments.filter(({ env }) => (environment ?? env) === env);
  const off = kinds?.filter((kind) => own.every(({ kinds_off }) => kinds_off.includes(kind))) ?? [];
  const warnings = [
    ...[unknown('workspaces'), unknown('owners'), contradiction(limits)?.[1]],
    isIdle ? 'No agent matches this channel, so it gets no outages.' : undefined,
    ...off.map((kind) => `The alert rule ${kind} is off, so this channel gets no such incident.`),
  ];
  return { matching_agents, warnings: warnings.filter((warning) => warning !== undefined) };
}
