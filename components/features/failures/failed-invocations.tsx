import type { ReactNode } from 'react';
import { formatCount } from '@/components/data/format';
import type { View } from '@/components/shared/filters/use-view';
import { useViewApi } from '@/components/shared/filters/use-view-api';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { useHeldOrder } from '@/components/shared/lists/use-held-order';
import { Section } from '@/components/ui/card';
import { Reading } from '@/components/ui/reading';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { RelativeTime } from '@/components/ui/time';
import type { FailedInvocationList } from '@/lib/analysis/failures/replies';

type Count = FailedInvocationList['invocations'][number];

const TITLE = 'Failed Worker invocations';
const WIDE = 'max-lg:hidden';

const MEANINGS = new Map([
  ['exception', 'An exception was not caught.'],
  ['exceededCpu', 'It used more CPU time than its limit.'],
  ['exceededMemory', 'It used more memory than its limit.'],
  ['scriptNotFound', 'Cloudflare could not load the script.'],
]);

const keyOf = ({ service, release, outcome }: Count): string => JSON.stringify([service, release, outcome]);

/** Shown only when there are some: many fleets have no Workers. */
export function FailedInvocations({ view }: { view: View }): ReactNode {
  const pages = usePages([view.range, view.filters]);
  const query = useViewApi<FailedInvocationList>(view, '/api/v1/failures/invocations', {
    workspace_id: null,
    class: null,
    status: null,
    bucket: null,
    tz: null,
    limit: 15,
    cursor: pages.cursor,
  });
  if (query.isPending || query.data?.total === 0) return null;
  return (
    <Reading query={query}>
      {({ invocations, next_cursor }) => (
        <Section
          title={TITLE}
          description="Cloudflare ended these with a failure, so their operations may be missing here. They name no workspace. The Worker’s own logs have the details."
          flush
        >
          <Counts counts={invocations} />
          <Pager label={TITLE} pages={pages} next={next_cursor} />
        </Section>
      )}
    </Reading>
  );
}

function Counts({ counts }: { counts: Count[] }): ReactNode {
  const [held, hold] = useHeldOrder(counts, keyOf);
  return (
    <Table label={TITLE} className="table-fixed">
      <thead>
        <tr>
          <Th>Script</Th>
          <Th>Outcome</Th>
          <Th className="w-24 text-right">Failures</Th>
          <Th className={`${WIDE} w-36`}>First in range</Th>
          <Th className={`${WIDE} w-28`}>Last seen</Th>
        </tr>
      </thead>
      <tbody {...hold}>
        {held.map((row) => (
          <Tr key={keyOf(row)}>
            <Td className="wrap-anywhere">
              <p className="font-medium">{row.service ?? (row.outcome ? 'No script name' : 'All others')}</p>
              <p className="text-muted text-xs">{row.release ?? (row.outcome && 'release not reported')}</p>
            </Td>
            <Td className="wrap-anywhere">
              <code className="text-danger text-xs">{row.outcome}</code>
              <p className="text-muted text-xs">
                {row.outcome ? MEANINGS.get(row.outcome) : 'Too many kinds in one minute to count apart.'}
              </p>
            </Td>
            <Td className="text-right tabular-nums">{formatCount(row.count)}</Td>
            <Td className={WIDE}>
              <RelativeTime time={row.first_at} />
            </Td>
            <Td className={WIDE}>
              <RelativeTime time={row.last_at} />
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
