import clsx from 'clsx';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCause } from '@/components/data/format';
import { refOf } from '@/components/shared/status/agent-ref';
import { AgentState, FlagBadge } from '@/components/shared/status/agent-status';
import { Td, Tr } from '@/components/ui/table';
import { Elapsed, RelativeTime } from '@/components/ui/time';
import type { Agent, AgentList } from '@/lib/agents/liveness/replies';
import { SILENT_CAUSE } from '@/lib/agents/liveness/vocabulary';
import { formatDuration } from '@/lib/core/duration';
import type { Row } from './held-rows';
import { HistoryStrip } from './history-strip';

interface AgentRowProps extends Row {
  list: AgentList;
  selected: boolean;
  /** Absent when the caller may not retire. */
  onSelect?: (selected: boolean) => void;
}

// Below `lg` a row is a small grid of its own.
const CELL = 'min-w-0 max-lg:p-0!';
const SECOND_LINE = 'truncate text-muted text-xs';

function describeCause({ state, reason, http_status, exit_code, no_progress_ms, last_reported_at }: Agent): string {
  const named = formatCause(reason, http_status);
  if (state === 'failed') return [`Exit code ${exit_code}`, named].filter(Boolean).join(' · ');
  if (state === 'stalled' && no_progress_ms > 0) return `No progress for ${formatDuration(no_progress_ms)}`;
  if (state === 'missing') return last_reported_at ? 'Expected, but not running' : 'Expected, but never reported';
  return named || (state === 'silent' ? SILENT_CAUSE : '');
}

export function AgentRow({ agent, gone, list, selected, onSelect }: AgentRowProps): ReactNode {
  const cause = describeCause(agent);
  // Having given up says it already.
  const flags = agent.flags.filter((flag) => flag !== 'not_retrying' || !agent.flags.includes('gave_up'));
  const unremarkable = gone || (!cause && agent.flags.length === 0);
  return (
    <Tr
      className={clsx(
        'relative grid-cols-[minmax(0,1fr)_9.25rem] items-center gap-x-2 gap-y-1.5 max-lg:grid max-lg:py-3 max-lg:pr-4',
        onSelect ? 'max-lg:pl-11' : 'max-lg:pl-4',
        selected && 'bg-accent-soft!',
      )}
    >
      {onSelect && (
        <Td className="top-1.5 left-0 max-lg:absolute">
          <input
            type="checkbox"
            aria-label={`Select ${agent.agent_id} in ${agent.workspace_id}`}
            checked={selected}
            onChange={(event) => onSelect(event.target.checked)}
            className="block size-4"
          />
        </Td>
      )}
      <Td className={CELL}>
        <EnvLink
          href="/agent"
          params={refOf(agent)}
          title={agent.agent_id}
          className="block truncate font-medium normal-nums hover:underline"
        >
          {agent.agent_id}
        </EnvLink>
        <p className={clsx(SECOND_LINE, 'normal-nums')} title={agent.workspace_id}>
          {[agent.workspace_id, agent.group].filter(Boolean).join(' · ')}
        </p>
      </Td>
      <Td className={CELL}>
        {gone ? (
          <p className="text-muted">No longer on this page</p>
        ) : (
          <>
            <p className="flex">
              <AgentState agent={agent} />
            </p>
            <p className="pl-5 text-muted text-xs">
              for <Elapsed since={agent.since} />
            </p>
          </>
        )}
      </Td>
      <Td className={clsx(CELL, 'col-span-2', unremarkable && 'max-lg:hidden')}>
        {!unremarkable && (
          <div className="flex flex-wrap items-center gap-x-1.5 gap-y-0.5">
            {cause && (
              <span className="truncate pr-0.5 normal-nums" title={cause}>
                {cause}
              </span>
            )}
            {flags.map((flag) => (
              <FlagBadge key={flag} flag={flag} />
            ))}
          </div>
        )}
      </Td>
      <Td className={clsx(CELL, 'max-lg:hidden')}>
        {gone || !agent.last_reported_at ? '–' : <RelativeTime time={agent.last_reported_at} />}
        {agent.last_reported_at && <p className={SECOND_LINE}>every {formatDuration(agent.interval_ms)}</p>}
      </Td>
      <Td className={clsx(CELL, 'gap-2 normal-nums max-lg:flex max-lg:text-muted max-lg:text-xs')}>
        <p className="truncate" title={agent.host ?? undefined}>
          {agent.host ?? '–'}
        </p>
        <p className={SECOND_LINE} title={agent.release ?? undefined}>
          {agent.release}
        </p>
      </Td>
      <Td className={CELL}>{!gone && <HistoryStrip agent={agent} list={list} />}</Td>
    </Tr>
  );
}
