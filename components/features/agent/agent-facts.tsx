import { Fragment, type ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { Section } from '@/components/ui/card';
import { RelativeTime } from '@/components/ui/time';
import type { AgentDetail } from '@/lib/agents/liveness/replies';
import { formatDuration } from '@/lib/core/duration';
import { SECOND } from '@/lib/core/time';

const SHOWN_INSTANCES = 6;

const fleetLink = (name: string, value: string | null): ReactNode =>
  value === null ? (
    <span className="text-muted">Not sent</span>
  ) : (
    <EnvLink href="/" params={{ [name]: value }} className="link">
      {value}
    </EnvLink>
  );

export function AgentFacts({ detail: { agent, clock_skew_ms: skew } }: { detail: AgentDetail }): ReactNode {
  const delay = agent.report_delay_ms ?? 0;
  const facts: Record<string, ReactNode> = {
    Workspace: fleetLink('workspace_id', agent.workspace_id),
    Group: agent.group ? (
      <EnvLink href="/group" params={{ name: agent.group }} className="link">
        {agent.group}
      </EnvLink>
    ) : (
      <span className="text-muted">None</span>
    ),
    ...(agent.owner ? { Owner: fleetLink('owner', agent.owner) } : {}),
    Host: fleetLink('host', agent.host),
    Service: fleetLink('service', agent.service),
    Release: fleetLink('release', agent.release),
    ...(agent.last_reported_at ? { Heartbeat: `every ${formatDuration(agent.interval_ms)}` } : {}),
    'Last reported': agent.last_reported_at ? <RelativeTime time={agent.last_reported_at} /> : 'Never',
    ...(delay >= SECOND ? { 'Report delay': formatDuration(delay) } : {}),
    'Last accepted': agent.last_accepted_at ? <RelativeTime time={agent.last_accepted_at} /> : 'Never',
    'First reported': agent.first_reported_at ? <RelativeTime time={agent.first_reported_at} /> : 'Never',
    'Unknown commits': agent.unsettled_operations || 'None known',
    ...(skew ? { Clock: `${formatDuration(Math.abs(skew))} ${skew > 0 ? 'ahead' : 'behind'}` } : {}),
    ...Object.fromEntries(Object.entries(agent.labels).map(([name, value]) => [`Label ${name}`, value])),
  };
  return (
    <Section title="Details">
      <dl className="wrap-anywhere grid grid-cols-[7rem_minmax(0,1fr)] gap-x-3 gap-y-1.5">
        {Object.entries(facts).map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-muted">{name}</dt>
            <dd className="normal-nums">{value}</dd>
          </Fragment>
        ))}
      </dl>
    </Section>
  );
}

export function Instances({ instances }: Pick<AgentDetail, 'instances'>): ReactNode {
  if (!instances.some(({ instance_id }) => instance_id)) return null;
  return (
    <Section flush title="Instances" description="The agent’s most recent processes, newest first.">
      <ul className="divide-y">
        {instances
          .slice(0, SHOWN_INSTANCES)
          .map(({ instance_id, first_seen_at, last_seen_at, generation, stopped }) => (
            <li key={instance_id} className="px-4 py-2">
              <p className="wrap-anywhere font-mono text-xs leading-5">{instance_id ?? 'No instance_id'}</p>
              <p className="text-muted text-xs">
                First reported <RelativeTime time={first_seen_at} />, {stopped ? 'stopped' : 'last'}{' '}
                <RelativeTime time={last_seen_at} />
                {generation !== null && `, generation ${generation}`}
              </p>
            </li>
          ))}
      </ul>
    </Section>
  );
}
