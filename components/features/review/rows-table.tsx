import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import type { Params } from '@/components/data/url';
import { kOfN } from '@/components/shared/charts/rates';
import { Section } from '@/components/ui/card';
import { Segmented } from '@/components/ui/segmented';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import type { Review, ReviewRow } from '@/lib/analysis/availability/replies';
import { doubtOf } from '@/lib/analysis/availability/verdict';
import { ROW_KINDS, type RowKind } from '@/lib/analysis/availability/vocabulary';
import { formatAvailability } from '@/lib/analysis/availability/wording';
import { RowStrip } from './day-strip';
import { BudgetLeft, Change, LostLink, TargetBadge } from './figures';

const NAMES: Record<RowKind, string> = { group: 'Group', owner: 'Owner', workspace: 'Workspace' };
const OPTIONS = ROW_KINDS.map((value) => ({ value, name: NAMES[value] }));

interface RowsTableProps {
  review: Review;
  /** The period and zone, as the URL has them. */
  period: Params;
  onBy: (by: RowKind) => void;
}

export function RowsTable({ review, period, onBy }: RowsTableProps): ReactNode {
  const { by, rows, total_rows, filter } = review;
  const hasTargets = rows.some(({ target }) => target !== null);
  const isPool = ({ kind }: ReviewRow): boolean => kind === 'pool' && by === 'group' && !filter.agent_id;
  return (
    <Section
      flush
      title={`By ${by}`}
      description={
        <>
          {rows.length < total_rows ? `The worst ${rows.length} of ${formatCount(total_rows)}.` : 'Worst first.'}
          {!filter.group &&
            rows.some(isPool) &&
            ' A pool’s row has its time with too few online. The total above has the time that its agents lost.'}
        </>
      }
      actions={<Segmented label="Rows" options={OPTIONS} value={by} onChange={onBy} />}
    >
      <Table label={`Availability by ${by}`} className="whitespace-nowrap">
        <thead>
          <tr>
            <Th>{NAMES[by]}</Th>
            <Th className="text-right">Availability</Th>
            {hasTargets && <Th>Target</Th>}
            {hasTargets && <Th className="text-right">Budget left</Th>}
            <Th className="text-right">Change</Th>
            <Th className="text-right">Lost</Th>
            <Th className="w-1/3">Days</Th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => {
            const name = row.name ?? `No ${by}`;
            const { from: _from, to: _to, ...scope } = row.filter;
            return (
              <Tr key={row.name ?? ''}>
                <Td className="max-w-32 normal-nums sm:max-w-64">
                  <EnvLink
                    href="/review"
                    params={{ ...period, ...scope, by: by === 'group' ? 'workspace' : null }}
                    title={name}
                    className="block truncate font-medium hover:underline"
                  >
                    {name}
                  </EnvLink>
                  {by === 'group' && (
                    <span className="block truncate text-muted text-xs">
                      {[row.owner, isPool(row) && 'pool'].filter(Boolean).join(' · ')}
                    </span>
                  )}
                </Td>
                <Td className={row.value === null ? 'text-right text-muted' : 'text-right font-medium'}>
                  {formatAvailability(row.value)}
                </Td>
                {hasTargets && (
                  <Td>
                    <TargetBadge value={row.value} target={row.target} doubt={doubtOf(review)} />
                  </Td>
                )}
                {hasTargets && (
                  <Td className="text-right">
                    <BudgetLeft left={row.budget_left} />
                  </Td>
                )}
                <Td className="text-right">
                  <Change value={row.value} before={row.previous.value} />
                </Td>
                <Td className="text-right">
                  {row.kind === 'scheduled' ? (
                    <EnvLink href="/group" params={{ name: row.filter.group }} className="link">
                      {kOfN({ ...row.runs, k: row.runs.n - row.runs.k })} runs
                    </EnvLink>
                  ) : row.value === null ? (
                    <span className="text-muted">–</span>
                  ) : (
                    <LostLink ms={row.down_ms} params={{ ...row.filter, tz: review.tz }} of={name} />
                  )}
                </Td>
                <Td>
                  <RowStrip row={row} review={review} />
                </Td>
              </Tr>
            );
          })}
        </tbody>
      </Table>
    </Section>
  );
}
