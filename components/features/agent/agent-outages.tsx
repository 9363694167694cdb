import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { HistoryLegend, HistoryStrip } from '@/components/features/fleet/history-strip';
import { OutageTable, rowsOf } from '@/components/features/outages/outage-table';
import { refOf } from '@/components/shared/status/agent-ref';
import { Section } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import type { Agent, AgentList, OutageList } from '@/lib/agents/liveness/replies';
import { STATE_TRAITS } from '@/lib/agents/liveness/states';

export function AgentOutages({ agent }: { agent: Agent }): ReactNode {
  // Its whole life, so that an outage that has been open for days is listed too.
  const scope = { ...refOf(agent), from: agent.first_reported_at ?? agent.since };
  const query = useApi<OutageList>('/api/v1/outages', { ...scope, limit: 8 });
  const { data: list } = useApi<AgentList>('/api/v1/agents', { ...refOf(agent), history: true });
  const isDownOtherwise = STATE_TRAITS[agent.state].down && agent.offline_since === null;
  const all = (
    <EnvLink href="/outages" params={scope} className="link text-xs leading-5">
      All outages
    </EnvLink>
  );
  return (
    <Section flush title="Outages" actions={all}>
      <div className="grid gap-1.5 border-b px-4 py-3">
        <div className="h-7">
          {list?.agents[0] && <HistoryStrip agent={list.agents[0]} list={list} className="h-7" />}
        </div>
        <div className="flex justify-between gap-4 text-muted text-xs">
          <span>24 h ago</span>
          <div className="max-sm:hidden">
            <HistoryLegend />
          </div>
          <span>Now</span>
        </div>
      </div>
      <Loaded query={query} rows={3}>
        {(reply) => (
          <>
            {isDownOtherwise && (
              <p className="border-b px-4 py-3 last:border-0">
                The latest red bars show that it is {agent.state}. That counts as down time, but is no outage.
              </p>
            )}
            {reply.outages.length > 0 && <OutageTable outages={rowsOf(reply)} showAgent={false} />}
            {reply.outages.length === 0 && !isDownOtherwise && (
              <p className="px-4 py-3 text-muted">No outages recorded.</p>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
