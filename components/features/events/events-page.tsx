'use client';

import type { ReactNode } from 'react';
import { useOptionalCaller } from '@/components/data/caller';
import { ChoiceFilter } from '@/components/shared/filters/choice-filter';
import { FilterChips } from '@/components/shared/filters/filter-chip';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { SERVICE_RULES, ServiceChip } from '@/components/shared/filters/service-chip';
import { useView } from '@/components/shared/filters/use-view';
import { SearchInput } from '@/components/ui/search-input';
import { seesDiagnostics } from '@/lib/access/auth/diagnostics';
import { EVENT_LABELS, outcomeLabel } from '@/lib/events/summary';
import { EVENT_NAMES, MANY_ATTEMPTS, OUTCOMES } from '@/lib/events/vocabulary';
import { EventFeed } from './event-feed';

const ALL_OUTCOMES = [...new Set(Object.values(OUTCOMES).flat())];
const ATTEMPTS = Object.fromEntries(
  Array.from({ length: MANY_ATTEMPTS }, (_, n) => [n + 1, `${n + 1}${n + 1 === MANY_ATTEMPTS ? ' or more' : ''}`]),
);
const RULES = {
  event: EVENT_NAMES,
  outcome: ALL_OUTCOMES,
  attempts: Object.keys(ATTEMPTS),
  agent_id: null,
  q: null,
  fingerprint: null,
  operation: null,
  item_id: null,
  class: null,
  ...SERVICE_RULES,
};
const CHIPS = {
  fingerprint: ['Failure group'],
  class: ['Failure class'],
  operation: ['Operation'],
  item_id: ['Document'],
} as const;

function outcomesOf(event: string | null): readonly string[] {
  const name = EVENT_NAMES.find((known) => known === event);
  return name ? OUTCOMES[name] : ALL_OUTCOMES;
}

export function EventsPage(): ReactNode {
  const view = useView(RULES);
  const caller = useOptionalCaller();
  const seesAll = caller !== null && seesDiagnostics(caller);
  const { range, filters, set } = view;
  const controls = (
    <>
      <ChoiceFilter
        label="Event"
        none="All events"
        value={filters.event}
        options={EVENT_LABELS}
        onChange={(event) =>
          set({ event, attempts: null, outcome: outcomesOf(event).find((one) => one === filters.outcome) ?? null })
        }
      />
      <ChoiceFilter
        label="Outcome"
        none="Any outcome"
        value={filters.outcome}
        options={Object.fromEntries(outcomesOf(filters.event).map((outcome) => [outcome, outcomeLabel(outcome)]))}
        onChange={(outcome) => set({ outcome })}
      />
      {(filters.event === 'document_session_open_retry' || filters.attempts) && (
        <ChoiceFilter
          label="Attempts"
          none="Any attempts"
          value={filters.attempts}
          options={ATTEMPTS}
          onChange={(attempts) => set({ attempts })}
        />
      )}
      <SearchInput
        label="Agent id"
        placeholder="Exact agent id"
        value={filters.agent_id ?? ''}
        onChange={(text) => set({ agent_id: text.trim() || null })}
        className="sm:w-36"
      />
      <SearchInput
        label="Search any field"
        placeholder={seesAll ? 'Any text' : 'Any text that you can see'}
        value={filters.q ?? ''}
        onChange={(text) => set({ q: text || null })}
        className="sm:w-40 sm:max-w-72 sm:grow"
      />
      <ServiceChip filters={filters} set={set} />
      <FilterChips chips={CHIPS} filters={filters} set={set} />
    </>
  );
  return (
    <FilteredPage
      title="Events"
      description="Everything that senders reported, newest first."
      view={view}
      controls={controls}
    >
      <EventFeed key={JSON.stringify([range, filters])} view={view} />
    </FilteredPage>
  );
}
