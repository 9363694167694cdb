import type { ReactNode } from 'react';
import { NeedList } from '@/components/features/needs/need-list';
import { Section } from '@/components/ui/card';
import type { Agent } from '@/lib/agents/liveness/replies';

export function UnsettledOperations({ agent }: { agent: Agent }): ReactNode {
  const count = agent.unsettled_operations;
  if (count === 0) return null;
  const subject = count === 1 ? '1 operation of this agent has' : `${count} operations of this agent have`;
  return (
    <Section
      flush
      title="Before a restart"
      description={`${subject} an unknown commit. A restart may repeat a write, so check first.`}
    >
      <NeedList workspaceId={agent.workspace_id} agentId={agent.agent_id} />
    </Section>
  );
}
