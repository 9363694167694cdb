'use client';

import { SearchX } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { EnvLink, useEnv } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { AgentProblems } from '@/components/features/connect/agent-problems';
import { keyOf } from '@/components/shared/status/agent-ref';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Failed, Loading } from '@/components/ui/states';
import type { AgentDetail } from '@/lib/agents/liveness/replies';
import { AgentActions } from './agent-actions';
import { AgentFacts, Instances } from './agent-facts';
import { AgentNotifications } from './agent-notifications';
import { AgentOutages } from './agent-outages';
import { AgentRouting } from './agent-routing';
import { HostAgents } from './host-agents';
import { Timeline } from './timeline';
import { UnsettledOperations } from './unsettled-operations';
import { VerdictCard } from './verdict-card';

function Missing({ error, onRetry }: { error: (Error & { status: number }) | null; onRetry: () => void }): ReactNode {
  const env = useEnv();
  if (!error) return <Loading rows={6} />;
  if (error.status !== 404 && error.status !== 400) return <Failed error={error} onRetry={onRetry} />;
  const back = (
    <EnvLink href="/" className={buttonClass()}>
      Go to the fleet
    </EnvLink>
  );
  return (
    <Empty title={`No such agent in ${env}`} icon={SearchX} action={back}>
      {error.status === 404
        ? 'No heartbeat or reconnect with that agent id and workspace is stored.'
        : 'The link may be incomplete: it needs a workspace and an agent id.'}
    </Empty>
  );
}

export function AgentPage(): ReactNode {
  const search = useSearchParams();
  const ref = { workspace_id: search.get('workspace_id') ?? '', agent_id: search.get('agent_id') ?? '' };
  const { data: detail, error, refetch } = useApi<AgentDetail>('/api/v1/agents/detail', ref, { keepPrevious: false });
  return (
    <>
      <PageHeader
        title={ref.agent_id || 'Agent'}
        description={ref.workspace_id && `Agent in ${ref.workspace_id}`}
        actions={detail && <AgentActions agent={detail.agent} />}
      />
      {detail ? (
        <div key={keyOf(ref)} className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
          <div className="grid grid-cols-1 gap-4">
            <VerdictCard detail={detail} />
            <UnsettledOperations agent={detail.agent} />
            <AgentProblems agent={ref} />
            <AgentNotifications agent={detail.agent} />
            <AgentOutages agent={detail.agent} />
            <Timeline agent={ref} />
          </div>
          <div className="grid grid-cols-1 gap-4">
            <AgentFacts detail={detail} />
            <AgentRouting agent={detail.agent} />
            {detail.agent.host && <HostAgents agent={ref} host={detail.agent.host} />}
            <Instances instances={detail.instances} />
          </div>
        </div>
      ) : (
        <>
          {error?.status === 404 && <AgentProblems agent={ref} />}
          <Card>
            <Missing error={error} onRetry={refetch} />
          </Card>
        </>
      )}
    </>
  );
}
