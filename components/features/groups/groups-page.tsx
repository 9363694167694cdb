'use client';

import clsx from 'clsx';
import { Boxes, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { useGaps } from '@/components/features/channels/coverage';
import { listCounts } from '@/components/shared/status/headline';
import { TONE_TEXT } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded } from '@/components/ui/states';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { RelativeTime } from '@/components/ui/time';
import type { Group, GroupList } from '@/lib/agents/groups/replies';
import { judgeGroup, type Members, worstFirst } from './health';
import { describeRule, KIND_WORDS } from './kinds';

// Below `md` a row is a stack of lines.
const ROW = 'gap-1.5 max-md:grid max-md:px-4 max-md:py-3 max-md:first:border-t-0 max-md:*:p-0!';
const SECOND_LINE = 'text-muted text-xs';

function HealthCell({ members }: { members: Members }): ReactNode {
  const { tone, Icon, words, rest } = judgeGroup(members);
  return (
    <Td>
      <p className={clsx('flex gap-1.5 font-medium', TONE_TEXT[tone])}>
        <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0" />
        <span className={clsx(tone === 'ok' && 'text-fg')}>{words}</span>
      </p>
      <p className={clsx(SECOND_LINE, 'pl-5')}>{rest}</p>
    </Td>
  );
}

function Uncovered({ group }: { group: string | null }): ReactNode {
  const gap = useGaps().find((one) => one.kind === 'agents' && one.group === group);
  return gap && <p className="text-warn text-xs">No channel covers {gap.workspaces ? 'part of it' : 'it'}</p>;
}

function GroupRow({ group }: { group: Group }): ReactNode {
  return (
    <Tr className={ROW}>
      <Td>
        <EnvLink href="/group" params={{ name: group.name }} className="font-medium hover:underline">
          {group.name}
        </EnvLink>
        <p className={SECOND_LINE}>{KIND_WORDS[group.kind].label}</p>
        <Uncovered group={group.name} />
      </Td>
      <HealthCell members={group} />
      <Td>
        {describeRule(group)}
        {group.next_run_at && (
          <p className={SECOND_LINE}>
            Next run <RelativeTime time={group.next_run_at} />
          </p>
        )}
      </Td>
      <Td className={clsx(!group.owner && 'max-md:hidden')}>
        <span className="text-muted md:hidden">Owner: </span>
        {group.owner ?? '–'}
      </Td>
    </Tr>
  );
}

function GroupTable({ list: { groups, ungrouped } }: { list: GroupList }): ReactNode {
  return (
    <Table label="Groups" className="wrap-anywhere table-fixed max-md:block">
      <thead className="bg-canvas max-md:hidden">
        <tr>
          <Th className="w-[22%]">Group</Th>
          <Th>Health</Th>
          <Th className="w-[24%]">Expected</Th>
          <Th className="w-[14%]">Owner</Th>
        </tr>
      </thead>
      <tbody className="max-md:block">
        {worstFirst(groups).map((group) => (
          <GroupRow key={group.name} group={group} />
        ))}
        {listCounts(ungrouped.counts) && (
          <Tr className={ROW}>
            <Td>
              <EnvLink href="/" params={{ no_group: true }} className="font-medium hover:underline">
                Agents in no group
              </EnvLink>
              <p className={SECOND_LINE}>Treated as always on</p>
              <Uncovered group={null} />
            </Td>
            <HealthCell members={ungrouped} />
            <Td colSpan={2} className="max-md:hidden" />
          </Tr>
        )}
      </tbody>
    </Table>
  );
}

export function GroupsPage(): ReactNode {
  const query = useApi<GroupList>('/api/v1/groups');
  const mayEdit = useMay('admin');
  const create = mayEdit && (
    <EnvLink href="/groups/edit" className={buttonClass({ variant: 'primary' })}>
      <Plus aria-hidden />
      New group
    </EnvLink>
  );
  return (
    <>
      <PageHeader
        title="Groups"
        description="A group says who owns some agents, and what is expected of them."
        actions={create}
      />
      <Card className="overflow-clip">
        <Loaded query={query}>
          {(list) =>
            list.groups.length > 0 ? (
              <GroupTable list={list} />
            ) : (
              <Empty title="No groups yet" icon={Boxes}>
                Every agent is treated as always on. Pods, laptops and scheduled jobs need a group, so that they page
                only when they should. {!mayEdit && 'An admin can add one.'}
              </Empty>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}
