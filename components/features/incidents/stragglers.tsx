import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { keyOf } from '@/components/shared/status/agent-ref';
import { Section } from '@/components/ui/card';
import { StateBadge } from '@/components/ui/state-badge';
import { statesWith } from '@/lib/agents/liveness/states';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { countNotBack, PAGING_FLAGS } from '@/lib/alerting/incidents/vocabulary';
import { AgentLine } from './agent-line';

export function Stragglers({ incident: { id, stragglers, size, plights } }: { incident: Incident }): ReactNode {
  const notBack = countNotBack({ size, plights });
  // One that keeps dropping out is not back, though it may be online at the moment.
  const isUnsteady = PAGING_FLAGS.some((flag) => plights[flag] > 0);
  const states = statesWith('expected').filter((state) => state !== 'online' || isUnsteady);
  return (
    <Section
      flush
      title="Agents keeping this incident open"
      description="The incident resolves when each agent has been online for 2 minutes, or is stopped or retired."
    >
      <ul className="divide-y">
        {stragglers.map((agent) => (
          <AgentLine key={keyOf(agent)} agent={agent}>
            <StateBadge state={agent.state} tone={agent.state === 'online' ? 'warn' : undefined} />
          </AgentLine>
        ))}
      </ul>
      {notBack > stragglers.length && (
        <p className="border-t px-4 py-2.5">
          <EnvLink href="/" params={{ incident: id, state: states }} className="link">
            All {formatCount(notBack)} that are not back
          </EnvLink>
        </p>
      )}
    </Section>
  );
}
