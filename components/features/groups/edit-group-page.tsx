'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '@/components/data/use-api';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded } from '@/components/ui/states';
import type { GroupList } from '@/lib/agents/groups/replies';
import { GroupForm } from './group-form';
import { NoSuchGroup } from './no-such-group';

export function EditGroupPage(): ReactNode {
  const name = useSearchParams().get('name');
  const query = useApi<GroupList>('/api/v1/groups', undefined, { everyMs: false });

  function show({ groups }: GroupList): ReactNode {
    const group = groups.find((one) => one.name === name);
    return name && !group ? <NoSuchGroup /> : <GroupForm key={name} group={group} />;
  }
  return (
    <>
      <PageHeader title={name ? `Edit ${name}` : 'New group'} />
      <Loaded query={query}>{show}</Loaded>
    </>
  );
}
