import type { ReactNode } from 'react';
import { FilterChip } from './filter-chip';

export const GROUP_RULES = { group: null, no_group: ['true'], owner: null };
type Name = keyof typeof GROUP_RULES;

interface GroupChipsProps {
  filters: Record<Name, string | null>;
  set: (change: Partial<Record<Name, null>>) => void;
}

export function GroupChips({ filters: { group, no_group, owner }, set }: GroupChipsProps): ReactNode {
  return (
    <>
      {(group || no_group) && (
        <FilterChip label="Group" value={group ?? 'None'} onRemove={() => set({ group: null, no_group: null })} />
      )}
      {owner && <FilterChip label="Owner" value={owner} onRemove={() => set({ owner: null })} />}
    </>
  );
}
