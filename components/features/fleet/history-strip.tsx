import type { ReactNode } from 'react';
import { plural } from '@/components/data/format';
import type { Agent, AgentList } from '@/lib/agents/liveness/replies';
import { CELLS, type Cell, HISTORY_LIMIT, historyCells } from './history';

// The kinds differ in height as well as in colour.
const LOOKS: Record<Cell, { height: number; fill: string }> = {
  none: { height: 1, fill: 'var(--color-line-strong)' },
  unobserved: { height: 3, fill: 'var(--chart-neutral)' },
  clear: { height: 9, fill: 'var(--chart-unobserved)' },
  brief: { height: 14, fill: 'var(--chart-warn)' },
  down: { height: 20, fill: 'var(--chart-danger)' },
};

interface HistoryStripProps {
  agent: Agent;
  list: Pick<AgentList, 'as_of' | 'unobserved'>;
  className?: string;
}

export function HistoryStrip({ agent, list, className = 'h-5' }: HistoryStripProps): ReactNode {
  const cells = historyCells(agent, list.unobserved, Date.parse(list.as_of));
  const count = agent.history?.length ?? 0;
  const now = agent.state === 'stalled' || agent.state === 'missing' ? `, and ${agent.state} now` : '';
  return (
    <svg role="img" viewBox={`0 0 ${CELLS * 4} 20`} preserveAspectRatio="none" className={`w-full ${className}`}>
      <title>{`${count >= HISTORY_LIMIT ? 'At least ' : ''}${plural(count, 'outage')} in the last 24 hours${now}`}</title>
      {Object.entries(LOOKS).map(([kind, { height, fill }]) => (
        <path
          key={kind}
          fill={fill}
          d={cells.map((cell, index) => (cell === kind ? `M${index * 4} 20h3v-${height}h-3z` : '')).join('')}
        />
      ))}
    </svg>
  );
}

const LEGEND: [Cell, string][] = [
  ['clear', 'No outage'],
  ['brief', 'Under 5 min'],
  ['down', 'Longer'],
  ['unobserved', 'Not observed'],
];

export function HistoryLegend(): ReactNode {
  return (
    <p className="flex flex-wrap items-baseline gap-x-3 text-muted text-xs">
      Each bar is 30 min:
      {LEGEND.map(([cell, name]) => (
        <span key={cell}>
          <span
            className="mr-1.5 inline-block w-1"
            style={{ height: LOOKS[cell].height * 0.6, background: LOOKS[cell].fill }}
          />
          {name}
        </span>
      ))}
    </p>
  );
}
