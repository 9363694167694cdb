import type { ReactNode } from 'react';
import { FacetPicker } from './facet-picker';
import { FilterChip } from './filter-chip';
import type { GROUP_RULES } from './group-chips';
import { useFacets } from './use-facets';
import type { View } from './use-view';

/** Shown once there are groups to choose from. */
export function GroupPickers({ filters, set }: Pick<View<keyof typeof GROUP_RULES>, 'filters' | 'set'>): ReactNode {
  const hasGroups = Boolean(useFacets().data?.groups.length || filters.group || filters.owner);
  return (
    <>
      {hasGroups && (
        <>
          <FacetPicker facet="groups" value={filters.group} onChange={(group) => set({ group, no_group: null })} />
          <FacetPicker facet="owners" value={filters.owner} onChange={(owner) => set({ owner })} />
        </>
      )}
      {filters.no_group && <FilterChip label="Group" value="None" onRemove={() => set({ no_group: null })} />}
    </>
  );
}
