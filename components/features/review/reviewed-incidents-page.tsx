'use client';

import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { useRangeApi } from '@/components/shared/filters/use-range-api';
import { useView } from '@/components/shared/filters/use-view';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { Card } from '@/components/ui/card';
import { Reading } from '@/components/ui/reading';
import { Empty } from '@/components/ui/states';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { Duration, ExactTime } from '@/components/ui/time';
import type { ReviewedIncidents } from '@/lib/alerting/review/replies';
import { SECOND } from '@/lib/core/time';
import { SCOPE_RULES, ScopeChips } from './scope';

const PAGE_SIZE = 100;

export function ReviewedIncidentsPage(): ReactNode {
  const view = useView(SCOPE_RULES);
  const { range, filters } = view;
  const pages = usePages([range, filters]);
  const query = useRangeApi<ReviewedIncidents>(
    '/api/v1/review/incidents',
    range,
    { ...filters, release: null, limit: PAGE_SIZE, cursor: pages.cursor },
    { enabled: view.problems.length === 0, everyMs: 30 * SECOND },
  );
  return (
    <FilteredPage
      title="Incidents and pages"
      description="Each incident that opened or paged in this range, newest first."
      view={view}
      hidesRelease
      controls={<ScopeChips view={view} />}
    >
      <Reading query={query}>
        {({ incidents, next_cursor }) => (
          <Card className="overflow-clip">
            {incidents.length === 0 ? (
              <Empty title="No incident matches">Try a longer range or fewer filters.</Empty>
            ) : (
              <IncidentTable incidents={incidents} />
            )}
            <Pager label="incidents" pages={pages} next={next_cursor} />
          </Card>
        )}
      </Reading>
    </FilteredPage>
  );
}

function Took({ ms, otherwise }: { ms: number | null; otherwise: string }): ReactNode {
  return (
    <Td className="text-right">
      {ms === null ? <span className="text-muted">{otherwise}</span> : <Duration ms={ms} />}
    </Td>
  );
}

function IncidentTable({ incidents }: Pick<ReviewedIncidents, 'incidents'>): ReactNode {
  return (
    <Table label="Incidents" className="whitespace-nowrap">
      <thead>
        <tr>
          <Th>Incident</Th>
          <Th className="text-right">Pages</Th>
          <Th>Owner</Th>
          <Th>Opened</Th>
          <Th className="text-right">Time to acknowledge</Th>
          <Th className="text-right">Time to recover</Th>
        </tr>
      </thead>
      <tbody>
        {incidents.map(
          ({ id, title, owner, opened_at, earlier, open, muted, acknowledged_ms, recovered_ms, pages }) => (
            <Tr key={id}>
              <Td title={title} className="max-w-56 truncate normal-nums sm:max-w-md">
                <EnvLink href="/incident" params={{ id }} className="hover:underline">
                  <span className="mr-1 text-muted">#{id}</span> <span className="font-medium">{title}</span>
                </EnvLink>
              </Td>
              <Td className="text-right">{formatCount(pages)}</Td>
              <Td className="max-w-48 truncate normal-nums">{owner ?? <span className="text-muted">None</span>}</Td>
              <Td>
                <ExactTime time={opened_at} />
              </Td>
              {earlier ? (
                <Td colSpan={2} className="text-right text-muted">
                  It opened earlier, so only its pages count.
                </Td>
              ) : (
                <>
                  <Took ms={acknowledged_ms} otherwise={muted ? 'Muted' : open ? 'Not yet' : 'Never'} />
                  <Took ms={recovered_ms} otherwise={open ? 'Still open' : 'Rule changed'} />
                </>
              )}
            </Tr>
          ),
        )}
      </tbody>
    </Table>
  );
}
