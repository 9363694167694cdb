import type { ReactNode } from 'react';
import { EnvLink, useHref } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { Section } from '@/components/ui/card';
import { CountLink } from '@/components/ui/count-link';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { Duration } from '@/components/ui/time';
import type { ResponseFigures, ReviewReply, Timing } from '@/lib/alerting/review/replies';
import type { Unit } from '@/lib/analysis/availability/period';
import type { DowntimeFilter } from '@/lib/analysis/availability/replies';
import { formatDuration } from '@/lib/core/duration';

const ROWS = '/review/incidents';

function TimingCell({ timing, verb, params }: { timing: Timing; verb: string; params: DowntimeFilter }): ReactNode {
  const { k, n, median_ms, p90_ms } = timing;
  if (n === 0) return <Td className="text-muted">–</Td>;
  return (
    <Td>
      <EnvLink href={ROWS} params={params} className="link">
        {median_ms === null ? 'Not reached' : <Duration ms={median_ms} />}
      </EnvLink>{' '}
      <span className="ml-1 font-normal text-muted text-xs">
        {formatCount(k)} of {formatCount(n)} {verb}
        {p90_ms !== null && n >= 10 && `, 9 in 10 within ${formatDuration(p90_ms)}`}
      </span>
    </Td>
  );
}

interface RowProps {
  name: string;
  figures: ResponseFigures;
  params: DowntimeFilter & { tz: string };
  className?: string;
}

function Row({ name, figures: { incidents, pages, acknowledged, recovered }, params, className }: RowProps): ReactNode {
  const href = useHref()(ROWS, { ...params });
  return (
    <Tr className={className}>
      <Td title={name} className="max-w-32 truncate normal-nums sm:max-w-64">
        {name}
      </Td>
      <Td className="text-right">
        <CountLink count={pages} of={`pages: ${name}`} href={href} />
      </Td>
      <Td className="text-right">
        <CountLink count={incidents} of={`incidents: ${name}`} href={href} />
      </Td>
      <TimingCell timing={acknowledged} verb="acknowledged" params={params} />
      <TimingCell timing={recovered} verb="recovered" params={params} />
    </Tr>
  );
}

export function Response({ review, unit }: { review: ReviewReply; unit: Unit }): ReactNode {
  const { totals, previous, owners } = review.response;
  const params = { ...review.filter, tz: review.tz };
  const { from, to } = review.previous;
  return (
    <Section
      flush
      title="Pages and response"
      description="Most pages first. Times are medians. An incident that was never acknowledged, or is still open, counts as the slowest."
    >
      <Table label="Pages and response by owner" className="whitespace-nowrap">
        <thead>
          <tr>
            <Th>Owner</Th>
            <Th className="text-right">Pages</Th>
            <Th className="text-right">Incidents</Th>
            <Th>Time to acknowledge</Th>
            <Th>Time to recover</Th>
          </tr>
        </thead>
        <tbody>
          {owners.map(({ owner, ...figures }) => (
            <Row
              key={owner ?? ''}
              name={owner ?? 'No owner'}
              figures={figures}
              params={{ ...params, ...(owner === null ? { no_owner: true } : { owner }) }}
            />
          ))}
        </tbody>
        <tfoot>
          <Row name="Total" figures={totals} params={params} className="font-medium" />
          <Row name={`The ${unit} before`} figures={previous} params={{ ...params, from, to }} className="text-muted" />
        </tfoot>
      </Table>
    </Section>
  );
}
