import type { ReactNode } from 'react';
import { usePreview } from '@/components/data/use-preview';
import { describeMatches, Warnings } from '@/components/features/channels/scope-fields';
import type { MutePreview, MuteScope } from '@/lib/alerting/mutes/replies';

/** How many agents a scope takes in, or why it takes in none. */
export function Matches({ scope }: { scope: Partial<MuteScope> }): ReactNode {
  const { workspace_id, agent_id, label, release, group, owner, incident_id } = scope;
  const names = { workspace_id, agent_id, release, group, owner, incident_id };
  const params = { ...names, label_name: label?.name, label_value: label?.value };
  const { data, error } = usePreview<MutePreview>('/api/v1/previews/mute', params);
  const warnings = error ? [error.errors[0]?.message ?? error.message] : (data?.warnings ?? []);
  if (warnings.length > 0) return <Warnings warnings={warnings} />;
  return data?.matching_agents ? <p className="text-muted text-xs">{describeMatches(data.matching_agents)}.</p> : null;
}
