'use client';

import type { ReactNode } from 'react';
import { ChoiceFilter } from '@/components/shared/filters/choice-filter';
import { FilterChip, FilterChips } from '@/components/shared/filters/filter-chip';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { GROUP_RULES, GroupChips } from '@/components/shared/filters/group-chips';
import { SERVICE_RULES, ServiceChip } from '@/components/shared/filters/service-chip';
import { useView } from '@/components/shared/filters/use-view';
import { LiveList } from '@/components/shared/lists/live-list';
import type { ListSource } from '@/components/shared/lists/use-live-list';
import { SearchInput } from '@/components/ui/search-input';
import { Empty } from '@/components/ui/states';
import type { OutageList } from '@/lib/agents/liveness/replies';
import { ENDINGS } from '@/lib/agents/liveness/vocabulary';
import { ENDING_LOOKS, WITHIN, WITHIN_NAMES } from './endings';
import { identifyOutage, type ListedOutage, OutageTable, rowsOf } from './outage-table';

const RULES = {
  agent_id: null,
  ending: ENDINGS,
  recovered_within: WITHIN.map(String),
  no_instance_id: ['true'],
  no_owner: ['true'],
  began: ['in_range'],
  ...SERVICE_RULES,
  ...GROUP_RULES,
};
const ENDING_OPTIONS = Object.fromEntries(ENDINGS.map((ending) => [ending, ENDING_LOOKS[ending].name]));
const WITHIN_OPTIONS = Object.fromEntries(WITHIN.map((seconds) => [seconds, `Back within ${WITHIN_NAMES[seconds]}`]));
const SOURCE: ListSource<OutageList, ListedOutage> = {
  path: '/api/v1/outages',
  rows: rowsOf,
  identify: identifyOutage,
};

export function OutagesPage(): ReactNode {
  const view = useView(RULES);
  const { range, set } = view;
  const { began, ...chosen } = view.filters;
  // The oldest open outage matters most. Only a link from a count of the range's own outages leaves it out.
  const filters = { ...chosen, include_earlier: (chosen.ending === 'open' && !began) || undefined };
  const controls = (
    <>
      <ChoiceFilter
        label="Ending"
        none="Any ending"
        value={filters.ending}
        options={ENDING_OPTIONS}
        onChange={(ending) => set({ ending, began: null })}
      />
      <ChoiceFilter
        label="Time to recover"
        none="Any length"
        value={filters.recovered_within}
        options={WITHIN_OPTIONS}
        onChange={(recovered_within) => set({ recovered_within })}
      />
      <SearchInput
        label="Agent id"
        placeholder="Exact agent id"
        value={filters.agent_id ?? ''}
        onChange={(text) => set({ agent_id: text.trim() || null })}
        className="sm:w-40"
      />
      <ServiceChip filters={filters} set={set} />
      <GroupChips filters={filters} set={set} />
      <FilterChips
        chips={{ no_owner: ['Owner', 'None'], no_instance_id: ['instance_id', 'None sent'] }}
        filters={filters}
        set={set}
      />
      {began && chosen.ending === 'open' && (
        <FilterChip label="Began" value="in this range" onRemove={() => set({ began: null })} />
      )}
    </>
  );
  return (
    <FilteredPage
      title="Outages"
      description="Each time an agent lost its connection to a workspace, newest first."
      view={view}
      controls={controls}
    >
      <LiveList
        key={JSON.stringify([range, filters])}
        source={SOURCE}
        noun="outage"
        range={range}
        filters={filters}
        empty={
          <Empty title="No outages match">
            Outages are listed by their start time. Try a longer range or fewer filters.
          </Empty>
        }
      >
        {(outages) => <OutageTable outages={outages} showAgent />}
      </LiveList>
    </FilteredPage>
  );
}
