'use client';

import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { FilterChips } from '@/components/shared/filters/filter-chip';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { useRangeApi } from '@/components/shared/filters/use-range-api';
import { useView } from '@/components/shared/filters/use-view';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { Card, Section } from '@/components/ui/card';
import { Reading } from '@/components/ui/reading';
import { Empty } from '@/components/ui/states';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { ExactTime } from '@/components/ui/time';
import type { DowntimeList } from '@/lib/analysis/availability/replies';
import { RANKINGS } from '@/lib/analysis/availability/vocabulary';
import { causeName, formatLost } from '@/lib/analysis/availability/wording';
import { SECOND } from '@/lib/core/time';
import { CatchingUp } from './catching-up';
import { Lost } from './figures';
import { SCOPE_RULES, ScopeChips } from './scope';

const RULES = {
  ...SCOPE_RULES,
  cause: null,
  no_release: ['true'],
  incident: null,
  no_incident: ['true'],
  rest_of: RANKINGS,
};
const PAGE_SIZE = 100;

export function DowntimePage(): ReactNode {
  const view = useView(RULES);
  const { range, filters, set } = view;
  const pages = usePages([range, filters]);
  const query = useRangeApi<DowntimeList>(
    '/api/v1/downtime',
    range,
    { ...filters, limit: PAGE_SIZE, cursor: pages.cursor },
    { enabled: view.problems.length === 0, everyMs: 30 * SECOND },
  );
  const controls = (
    <>
      <ScopeChips view={view} />
      <FilterChips
        chips={{
          cause: ['Cause', causeName(filters.cause ?? '')],
          no_release: ['Release', 'None named'],
          incident: ['Incident', `#${filters.incident}`],
          no_incident: ['Incident', 'None'],
          rest_of: ['Without', `the 10 worst ${filters.rest_of}s`],
        }}
        filters={filters}
        set={set}
      />
    </>
  );
  return (
    <FilteredPage
      title="Down time"
      description="Each time an agent was offline, stalled or missing, or a pool had too few online."
      view={view}
      controls={controls}
    >
      <Reading query={query}>
        {({ catching_up, down_ms, downtime, next_cursor }) => (
          <>
            {catching_up && <CatchingUp />}
            {downtime.length === 0 ? (
              <Card>
                <Empty title="No down time matches">Try a longer range or fewer filters.</Empty>
              </Card>
            ) : (
              <Section
                flush
                title={`${formatLost(down_ms)} lost in all`}
                description="Newest first. Only observed time within the range and the filters counts as lost."
              >
                <DowntimeTable rows={downtime} />
                <Pager label="down time" pages={pages} next={next_cursor} />
              </Section>
            )}
          </>
        )}
      </Reading>
    </FilteredPage>
  );
}

function DowntimeTable({ rows }: { rows: DowntimeList['downtime'] }): ReactNode {
  return (
    <Table label="Down time" className="whitespace-nowrap">
      <thead>
        <tr>
          <Th>Agent</Th>
          <Th className="text-right">Lost</Th>
          <Th>Cause</Th>
          <Th>Started</Th>
          <Th>Ended</Th>
          <Th>Release</Th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ workspace_id, agent_id, cause, release, started_at, ended_at, down_ms }) => (
          <Tr key={JSON.stringify([workspace_id, agent_id, started_at])}>
            <Td className="max-w-36 truncate normal-nums sm:max-w-80">
              {agent_id === null ? (
                'The pool'
              ) : (
                <EnvLink href="/agent" params={{ workspace_id, agent_id }} title={agent_id} className="hover:underline">
                  <span className="font-medium">{agent_id}</span> <span className="text-muted">{workspace_id}</span>
                </EnvLink>
              )}
            </Td>
            <Td className="text-right">
              <Lost ms={down_ms} />
            </Td>
            <Td className="max-w-64 truncate normal-nums">{causeName(cause)}</Td>
            <Td>
              <ExactTime time={started_at} />
            </Td>
            <Td>{ended_at ? <ExactTime time={ended_at} /> : <span className="text-danger">Still down</span>}</Td>
            <Td className="max-w-40 truncate text-muted">{release ?? '–'}</Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
