import type { ReactNode } from 'react';
import { useEnv } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { AddChannelLink } from '@/components/shared/alerting/add-channel-link';
import { type AgentRef, refOf } from '@/components/shared/status/agent-ref';
import { Badge } from '@/components/ui/badge';
import { Section } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import { ExactTime } from '@/components/ui/time';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import type { Routing } from '@/lib/alerting/notifications/replies';
import { formatDuration } from '@/lib/core/duration';
import { SECOND } from '@/lib/core/time';

const FAULTS = { failing: 'Failing', disabled: 'Disabled' };
const EXCEPTIONS: Partial<Record<NonNullable<Routing['group_kind']>, string>> = {
  pool: 'It is in a pool, so its silence or crash pages only if that leaves the pool short.',
  laptops: 'It may sleep, so its silence pages nobody.',
};

function Channel({ name, after_s, escalation, status }: Routing['channels'][number]): ReactNode {
  return (
    <li className="flex items-start justify-between gap-3">
      <p>
        <span className="font-medium">{name}</span>{' '}
        <span className="text-muted">
          {after_s > 0 ? `after ${formatDuration(after_s * SECOND)}` : 'at once'}
          {escalation && ', if nobody has acknowledged'}
        </span>
      </p>
      {status !== 'ready' && <Badge tone="danger">{FAULTS[status]}</Badge>}
    </li>
  );
}

function Answer({ owner, group_kind, mute, channels }: Routing): ReactNode {
  const isCovered = channels.some(({ status }) => status !== 'disabled');
  const exception = group_kind && EXCEPTIONS[group_kind];
  return (
    <div className="wrap-anywhere grid gap-2">
      {!isCovered && (
        <p>
          <strong className="font-semibold text-warn">Nobody.</strong> No {channels.length > 0 && 'working '}channel
          covers this agent{owner && `, whose owner is ${owner}`}. <AddChannelLink />
        </p>
      )}
      {isCovered && mute && (
        <p>
          <strong className="font-semibold">
            Nobody until <ExactTime time={mute.ends_at} pattern="d LLL, HH:mm ZZZZ" />,
          </strong>{' '}
          because {mute.by} muted it. Then:
        </p>
      )}
      <ul className="grid gap-1 empty:hidden">
        {channels.map((channel) => (
          <Channel key={channel.id} {...channel} />
        ))}
      </ul>
      {isCovered && exception && <p className="text-muted text-xs">{exception}</p>}
    </div>
  );
}

export function AgentRouting({ agent }: { agent: AgentRef }): ReactNode {
  const isDemo = useEnv() === DEMO_ENV;
  const options = { keepPrevious: false, everyMs: 15 * SECOND, enabled: !isDemo };
  const query = useApi<Routing>('/api/v1/channels/routing', refOf(agent), options);
  return (
    <Section title="Who would be paged?">
      {isDemo ? (
        'Nobody: the demo sends no notifications.'
      ) : (
        <Loaded query={query} rows={1}>
          {(routing) => <Answer {...routing} />}
        </Loaded>
      )}
    </Section>
  );
}
