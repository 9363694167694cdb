import type { Agent } from '@/lib/agents/liveness/replies';
import type { Incident } from '@/lib/alerting/incidents/replies';
import type { MuteScope } from '@/lib/alerting/mutes/replies';

export const TARGETS = {
  incident: { words: 'This incident', fields: [] },
  workspace: { words: 'A workspace', fields: ['workspace_id'] },
  agent: { words: 'An agent', fields: ['workspace_id', 'agent_id'] },
  group: { words: 'A group', fields: ['group'] },
  owner: { words: 'Agents with an owner', fields: ['owner'] },
  release: { words: 'Agents on a release', fields: ['release'] },
  label: { words: 'Agents with a label', fields: ['label_name', 'label_value'] },
  everything: { words: 'The whole environment', fields: [] },
} as const;
export type Target = keyof typeof TARGETS;

/** What is typed into the form. */
export type Names = Partial<Record<(typeof TARGETS)[Target]['fields'][number], string>>;

/** What the dialog starts with. */
export interface Suggestion {
  target: Target;
  incident_id?: number;
  names?: Names;
}

export function describeScope(scope: Partial<MuteScope>): string {
  const { workspace_id, agent_id, label, release, group, owner, incident_id } = scope;
  const named = [
    [incident_id, 'Incident', 'in incident'],
    [group, 'Group', 'in group'],
    [owner, 'Agents owned by', 'owned by'],
    [release, 'Release', 'on release'],
    [label && `${label.name}=${label.value}`, 'Agents with', 'with'],
    [workspace_id, 'Workspace', 'in'],
  ].filter(([name]) => name);
  const parts = named.map(([name, alone, further], place) => `${agent_id || place > 0 ? further : alone} ${name}`);
  return [agent_id && `Agent ${agent_id}`, ...parts].filter(Boolean).join(' ') || 'The whole environment';
}

export function suggestForAgent({ workspace_id, agent_id, labels, release, group, owner }: Agent): Suggestion {
  const [label_name, label_value] = Object.entries(labels)[0] ?? [];
  const others = { release: release ?? '', group: group ?? '', owner: owner ?? '' };
  return { target: 'agent', names: { workspace_id, agent_id, label_name, label_value, ...others } };
}

/** The incident itself. The other choices start with what its agents share. */
export function suggestForIncident({ id, stragglers: [first], factors, workspace_id }: Incident): Suggestion {
  const shared = (name: string): string | undefined => factors.find(({ dimension }) => dimension === name)?.value;
  const label = factors.find(({ dimension }) => dimension.startsWith('labels.'));
  const names = {
    workspace_id: workspace_id ?? shared('workspace_id') ?? first?.workspace_id,
    agent_id: first?.agent_id,
    release: shared('release'),
    label_name: label?.dimension.slice('labels.'.length),
    label_value: label?.value,
  };
  return { target: 'incident', incident_id: id, names };
}
