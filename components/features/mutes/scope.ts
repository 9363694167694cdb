import type { Agent } from '@/lib/agents/liveness/replies';
import type { Incident } from '@/lib/alerting/incidents/replies';
import type { Mute, MuteScope } from '@/lib/alerting/mutes/replies';

export type Scope = Pick<Mute, 'workspace_id' | 'agent_id' | 'label'>;

export const TARGETS = {
  workspace: 'A workspace',
  agent: 'An agent',
  label: 'Agents with a label',
  everything: 'The whole environment',
};

/** What the dialog starts with. */
export interface Suggestion {
  target: keyof typeof TARGETS;
  workspace_id?: string;
  agent_id?: string;
  labels?: [name: string, value: string][];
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

export const suggestForAgent = ({ workspace_id, agent_id, labels }: Agent): Suggestion => ({
  target: 'agent',
  workspace_id,
  agent_id,
  labels: Object.entries(labels),
});

/** Its one agent, or else the strongest factor that a mute can name. */
export function suggestForIncident({ size, stragglers: [first], factors, workspace_id }: Incident): Suggestion {
  const workspace = factors.find(({ dimension }) => dimension === 'workspace_id');
  const labelled = factors.filter(({ dimension }) => dimension.startsWith('labels.'));
  const byLabel = labelled[0] && (!workspace || factors.indexOf(labelled[0]) < factors.indexOf(workspace));
  const lone = size === 1 ? first : undefined;
  return {
    target: lone ? 'agent' : byLabel ? 'label' : 'workspace',
    workspace_id: lone?.workspace_id ?? workspace_id ?? workspace?.value ?? first?.workspace_id,
    agent_id: lone?.agent_id,
    labels: labelled.map(({ dimension, value }) => [dimension.slice('labels.'.length), value]),
  };
}
