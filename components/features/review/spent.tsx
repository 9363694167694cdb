import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatPercent } from '@/components/data/format';
import { Section } from '@/components/ui/card';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import type { RankedRow, Review } from '@/lib/analysis/availability/replies';
import { causeName } from '@/lib/analysis/availability/wording';
import { Lost, LostLink } from './figures';

interface Ranking {
  key: keyof Review['spent'];
  column: string;
  /** The row with no name. */
  none?: string;
}

const RANKINGS: Ranking[] = [
  { key: 'causes', column: 'Cause' },
  { key: 'incidents', column: 'Incident', none: 'In no incident' },
  { key: 'releases', column: 'Release', none: 'No release named' },
  { key: 'agents', column: 'Agent' },
];

function nameOf({ key, none = 'All agents' }: Ranking, { name, rest }: RankedRow): string {
  if (rest) return `All other ${key}`;
  return name === null ? none : key === 'causes' ? causeName(name) : name;
}

function Name({ ranking, row }: { ranking: Ranking; row: RankedRow }): ReactNode {
  const { incident, workspace_id, agent_id } = row.filter;
  const name = nameOf(ranking, row);
  if (row.name === null) return <span className="text-muted">{name}</span>;
  if (incident !== undefined) {
    return (
      <EnvLink href="/incident" params={{ id: incident }} className="hover:underline">
        <span className="mr-1 text-muted">#{incident}</span> {name}
      </EnvLink>
    );
  }
  if (ranking.key !== 'agents') return name;
  return (
    <EnvLink href="/agent" params={{ workspace_id, agent_id }} className="hover:underline">
      {name} <span className="text-muted">{workspace_id}</span>
    </EnvLink>
  );
}

function RankingTable({ ranking, review: { spent, totals, tz } }: { ranking: Ranking; review: Review }): ReactNode {
  const rows = spent[ranking.key].toSorted((a, b) => Number(!!a.filter.no_incident) - Number(!!b.filter.no_incident));
  return (
    <Table label={`Time lost by ${ranking.column.toLowerCase()}`} className="table-fixed">
      <thead>
        <tr>
          <Th>{ranking.column}</Th>
          <Th className="w-28 text-right">Lost</Th>
          <Th className="w-16 text-right sm:w-36">Share</Th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const share = row.down_ms / totals.down_ms;
          return (
            <Tr key={JSON.stringify(row.filter)}>
              <Td title={nameOf(ranking, row)} className="truncate normal-nums">
                <Name ranking={ranking} row={row} />
              </Td>
              <Td className="text-right">
                <LostLink ms={row.down_ms} params={{ ...row.filter, tz }} of={nameOf(ranking, row)} />
              </Td>
              <Td>
                <span className="flex items-center justify-end gap-2">
                  <span aria-hidden className="h-1.5 grow overflow-clip rounded-full bg-subtle max-sm:hidden">
                    <span className="block h-full bg-(--chart-primary)" style={{ width: `${share * 100}%` }} />
                  </span>
                  <span className="w-9 shrink-0 text-right text-muted">{formatPercent(share)}</span>
                </span>
              </Td>
            </Tr>
          );
        })}
      </tbody>
      <tfoot>
        <tr className="border-t font-medium">
          <Td>Total</Td>
          <Td className="text-right">
            <Lost ms={totals.down_ms} />
          </Td>
          <Td />
        </tr>
      </tfoot>
    </Table>
  );
}

export function Spent({ review }: { review: Review }): ReactNode {
  // A pool's own time belongs to no one release or agent.
  const isPool = review.spent.agents.every(({ rest }) => rest);
  return (
    <Section
      flush
      title="What spent the budget"
      description="The same time lost, split in several ways. Each list adds up to the total."
    >
      <div className="grid grid-cols-1 gap-px bg-line *:bg-surface lg:grid-cols-2">
        {RANKINGS.slice(0, isPool ? 2 : undefined).map((ranking) => (
          <RankingTable key={ranking.key} ranking={ranking} review={review} />
        ))}
      </div>
    </Section>
  );
}
