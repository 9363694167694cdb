import type { ReactNode } from 'react';
import { formatCount, plural } from '@/components/data/format';
import { usePreview } from '@/components/data/use-preview';
import { keyOf } from '@/components/shared/status/agent-ref';
import { Section } from '@/components/ui/card';
import { StateBadge } from '@/components/ui/state-badge';
import type { GroupPreview } from '@/lib/agents/groups/replies';
import { type Draft, findLabelFault, toMatch } from './draft';

function summarise({ total, members }: GroupPreview): string {
  if (total === 0) return 'No agent matches yet. One that fits joins with its first heartbeat.';
  const matching = `${plural(total, 'agent matches', 'agents match')}.`;
  if (members === total) return matching;
  return `${matching} Another group keeps ${formatCount(total - members)} of them. Raise the priority to take them.`;
}

export function MatchPreview({ draft }: { draft: Draft }): ReactNode {
  const fault = findLabelFault(draft.match_labels);
  const { labels, ...names } = toMatch(draft);
  const name = draft.name.trim();
  const params = { ...names, labels: labels && JSON.stringify(labels), name, priority: draft.priority };
  const { data, error } = usePreview<GroupPreview>('/api/v1/previews/group', fault ? null : params);
  const preview = fault ? undefined : data;
  return (
    <Section flush title="Matching agents">
      <p role="status" className="wrap-anywhere px-4 py-2.5">
        {fault ?? error?.message ?? (preview ? summarise(preview) : 'Looking…')}
      </p>
      {preview && preview.total > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling box must take focus
        <ul aria-label="Matches" tabIndex={0} className="max-h-56 overflow-y-auto -outline-offset-2 lg:max-h-[60vh]">
          {preview.agents.map((agent) => (
            <li key={keyOf(agent)} className="flex items-center justify-between gap-3 border-t px-4 py-1.5">
              <div className="wrap-anywhere min-w-0">
                <p className={agent.member ? 'font-medium' : 'text-muted'}>{agent.agent_id}</p>
                <p className="text-muted text-xs">
                  {agent.workspace_id}
                  {!agent.member && ' · kept by another group'}
                  {agent.group && agent.group !== name && `${agent.member ? ' · moves from' : ':'} ${agent.group}`}
                </p>
              </div>
              <StateBadge state={agent.state} />
            </li>
          ))}
          {preview.total > preview.agents.length && (
            <li className="border-t px-4 py-2 text-muted text-xs">
              and {formatCount(preview.total - preview.agents.length)} more
            </li>
          )}
        </ul>
      )}
    </Section>
  );
}
