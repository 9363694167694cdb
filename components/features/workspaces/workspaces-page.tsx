'use client';

import type { ReactNode } from 'react';
import { QuietNotice } from '@/components/features/connect/quiet-notice';
import { CountFilter } from '@/components/shared/filters/count-filter';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { useLinks } from '@/components/shared/filters/use-links';
import { useView } from '@/components/shared/filters/use-view';
import { useViewApi } from '@/components/shared/filters/use-view-api';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { Card } from '@/components/ui/card';
import { Reading } from '@/components/ui/reading';
import { SearchInput } from '@/components/ui/search-input';
import { Empty } from '@/components/ui/states';
import type { WorkspaceList } from '@/lib/analysis/workspaces/replies';
import { STATUSES } from '@/lib/analysis/workspaces/vocabulary';
import { STATUS_LOOKS } from './status';
import { WorkspaceTable } from './workspace-table';

const PAGE = 50;
const RULES = { status: STATUSES, q: null };

export function WorkspacesPage(): ReactNode {
  const view = useView(RULES);
  const { range, filters, set } = view;
  const links = useLinks(view);
  const pages = usePages([range, filters]);
  const query = useViewApi<WorkspaceList>(view, '/api/v1/workspaces', {
    limit: PAGE,
    cursor: pages.cursor,
    bucket: null,
    tz: null,
  });
  return (
    <FilteredPage
      title="Workspaces"
      description="Worst first. Agents and open items show the current state. Operations cover the selected range."
      view={view}
      shown={query.isPlaceholderData ? undefined : query.data}
      controls={
        <SearchInput
          label="Search workspaces"
          placeholder="Part of an id"
          value={filters.q ?? ''}
          onChange={(text) => set({ q: text || null })}
          className="col-span-2 sm:w-56"
        />
      }
    >
      <QuietNotice />
      <CountFilter
        label="Filter by status"
        looks={STATUS_LOOKS}
        counts={query.data?.counts}
        value={filters.status}
        onChange={(status) => set({ status })}
      />
      <Reading query={query}>
        {({ workspaces, next_cursor }) => (
          <Card className="overflow-clip">
            {workspaces.length > 0 ? (
              <WorkspaceTable
                key={JSON.stringify([range, filters, pages.cursor, query.isPlaceholderData])}
                workspaces={workspaces}
                links={links}
              />
            ) : Object.values(filters).some(Boolean) || pages.cursor ? (
              <Empty title="No workspace matches" />
            ) : (
              <Empty title="No workspace has reported yet">A workspace appears here with its first event.</Empty>
            )}
            <Pager label="workspaces" pages={pages} next={next_cursor} />
          </Card>
        )}
      </Reading>
      <p className="max-w-3xl text-muted text-xs">
        Failing: 10% of its agents are down and one of them pages (or ten times what their group’s target allows), a
        pool is short, or at least 5 operations and 5% of all failed. Degraded: any agent is down or unstable, an item
        needs a person, or 1% of operations failed. An exhausted session open and its operation count as one failure.
        Caller errors and refused requests do not count.
      </p>
    </FilteredPage>
  );
}
