import type { ReactNode } from 'react';
import { FilterChips } from '@/components/shared/filters/filter-chip';
import { GROUP_RULES, GroupChips } from '@/components/shared/filters/group-chips';
import { SERVICE_RULES, ServiceChip } from '@/components/shared/filters/service-chip';
import type { View } from '@/components/shared/filters/use-view';

/** Besides the workspace, which every view has. */
export const SCOPE_RULES = { ...GROUP_RULES, ...SERVICE_RULES, no_owner: ['true'], agent_id: null };

export function ScopeChips({ view: { filters, set } }: { view: View<keyof typeof SCOPE_RULES> }): ReactNode {
  return (
    <>
      <GroupChips filters={filters} set={set} />
      <ServiceChip filters={filters} set={set} />
      <FilterChips chips={{ no_owner: ['Owner', 'None'], agent_id: ['Agent'] }} filters={filters} set={set} />
    </>
  );
}
