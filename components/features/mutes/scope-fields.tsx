import { type ReactNode, useId, useState } from 'react';
import { useApi } from '@/components/data/use-api';
import { useFacets } from '@/components/shared/filters/use-facets';
import { Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { AgentList } from '@/lib/agents/liveness/replies';
import type { MuteScope } from '@/lib/alerting/mutes/replies';
import { Matches } from './matches';
import { type Names, type Suggestion, TARGETS, type Target } from './scope';

const LABELS: Record<keyof Names, string> = {
  workspace_id: 'Workspace',
  agent_id: 'Agent',
  label_name: 'Label',
  label_value: 'Value',
  release: 'Release',
  group: 'Group',
  owner: 'Owner',
};

const toScope = ({ label_name: name, label_value: value = '', ...names }: Names): Partial<MuteScope> => ({
  ...names,
  ...(name !== undefined && { label: { name, value } }),
});

export function readScope(form: FormData): Partial<MuteScope> {
  if (form.has('incident_id')) return { incident_id: Number(form.get('incident_id')) };
  return toScope(Object.fromEntries([...form].filter(([name]) => name in LABELS)));
}

function useKnown(target: Target, { workspace_id, label_name = '' }: Names): Record<keyof Names, string[] | undefined> {
  const facets = useFacets().data;
  const enabled = target === 'agent' && facets?.workspaces.includes(workspace_id ?? '') === true;
  const agents = useApi<AgentList>('/api/v1/agents', { workspace_id, limit: 200 }, { everyMs: false, enabled }).data;
  const labels = new Map(Object.entries(facets?.labels ?? {}));
  return {
    workspace_id: facets?.workspaces,
    agent_id: agents?.agents.map(({ agent_id }) => agent_id),
    label_name: [...labels.keys()],
    label_value: labels.get(label_name),
    release: facets?.releases,
    group: facets?.groups,
    owner: facets?.owners,
  };
}

interface ScopeFieldsProps {
  suggestion: Suggestion;
  target: Target;
  onTarget: (target: Target) => void;
}

export function ScopeFields({ suggestion, target, onTarget }: ScopeFieldsProps): ReactNode {
  const { incident_id } = suggestion;
  // Held as it was when the dialog opened, since the page behind keeps refreshing.
  const [names, setNames] = useState(suggestion.names ?? {});
  const [known, list] = [useKnown(target, names), useId()];
  const fields: readonly (keyof Names)[] = TARGETS[target].fields;
  const given: Names = Object.fromEntries(fields.map((field) => [field, names[field]]));
  const scope = target === 'incident' ? { incident_id } : toScope(given);
  return (
    <>
      <Field label="What to mute">
        <Select value={target} onChange={(event) => onTarget(event.target.value as Target)}>
          {Object.entries(TARGETS)
            .filter(([value]) => value !== 'incident' || incident_id)
            .map(([value, { words }]) => (
              <option key={value} value={value}>
                {words}
              </option>
            ))}
        </Select>
      </Field>
      {target === 'incident' && <input type="hidden" name="incident_id" value={incident_id} />}
      <div className="grid auto-cols-fr grid-flow-col gap-3 empty:hidden">
        {fields.map((field) => (
          <Field key={field} label={LABELS[field]}>
            <Input
              required
              maxLength={400}
              autoComplete="off"
              autoCapitalize="none"
              name={field}
              list={list + field}
              value={names[field] ?? ''}
              onChange={(event) => setNames({ ...names, [field]: event.target.value })}
            />
          </Field>
        ))}
      </div>
      {fields.map((field) => (
        <datalist key={field} id={list + field}>
          {known[field]?.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      ))}
      <div aria-live="polite" className="min-h-4">
        {fields.every((field) => names[field]) && <Matches scope={scope} />}
      </div>
    </>
  );
}
