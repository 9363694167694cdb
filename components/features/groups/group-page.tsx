'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '@/components/data/use-api';
import { CoverageWarning } from '@/components/features/channels/coverage';
import { useFleetStatus } from '@/components/shared/status/fleet-status';
import { StatusHeading } from '@/components/shared/status/status-heading';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded } from '@/components/ui/states';
import type { GroupList } from '@/lib/agents/groups/replies';
import { GroupActions } from './group-actions';
import { GroupMembers } from './group-members';
import { GroupRules } from './group-rules';
import { judgeGroup } from './health';
import { NoSuchGroup } from './no-such-group';
import { PoolChart } from './pool-chart';
import { Runs } from './runs';

export function GroupPage(): ReactNode {
  const name = useSearchParams().get('name') ?? '';
  // The list, so that a group that someone deletes is seen to be gone, and does not stay as it last was.
  const query = useApi<GroupList>('/api/v1/groups', { group: name || null }, { keepPrevious: false });
  const stale = useFleetStatus().freshness.warning !== null;
  const group = query.data?.groups.find((one) => one.name === name);
  if (!group) {
    return (
      <>
        <PageHeader title={name || 'Group'} />
        <Card>
          <Loaded query={query}>{() => <NoSuchGroup />}</Loaded>
        </Card>
      </>
    );
  }
  const { tone, Icon, words, rest } = judgeGroup(group);
  return (
    <>
      <StatusHeading tone={tone} Icon={Icon} title={name} actions={<GroupActions name={name} />}>
        {stale && 'Last known: '}
        <span className="font-medium text-fg">{words}.</span> {rest && `${rest}.`}{' '}
        {group.catching_up && 'Its members and history are still being worked out under these rules.'}
      </StatusHeading>
      <div key={name} className="grid grid-cols-1 gap-4">
        <CoverageWarning fits={(gap) => gap.group === name} />
        <GroupRules group={group} />
        {group.min_online !== null && <PoolChart name={name} minimum={group.min_online} />}
        <GroupMembers name={name} />
        {group.schedule && <Runs name={name} />}
      </div>
    </>
  );
}
