import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { useZone } from '@/components/data/preferences';
import { useApi } from '@/components/data/use-api';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { keyOf, refOf } from '@/components/shared/status/agent-ref';
import { Badge, type Tone } from '@/components/ui/badge';
import { Section } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import { Table, Td, Th, Tr } from '@/components/ui/table';
import { Duration, ExactTime } from '@/components/ui/time';
import type { Run, RunList } from '@/lib/agents/groups/replies';
import { SECOND } from '@/lib/core/time';
import { groupPath } from './kinds';

const OUTCOMES: Record<Run['outcome'], [words: string, tone: Tone]> = {
  running: ['Running', 'accent'],
  stopped: ['Finished', 'neutral'],
  late: ['Began late', 'warn'],
  too_long: ['Ran too long', 'warn'],
  failed: ['Failed', 'danger'],
  silent: ['Fell silent', 'silent'],
};

// Below `sm` a row is a small grid of its own, so that the exit code needs no scrolling.
const ROW = 'grid-cols-[minmax(0,1fr)_auto] gap-x-3 gap-y-0.5 max-sm:grid max-sm:px-4 max-sm:py-2.5 max-sm:*:p-0!';

function RunRow({ run }: { run: Run }): ReactNode {
  const [words, tone] = OUTCOMES[run.outcome];
  return (
    <Tr className={ROW}>
      <Td>
        <ExactTime time={run.started_at} />
      </Td>
      <Td className="max-sm:text-right">
        <Badge tone={tone}>{words}</Badge>
      </Td>
      <Td className="wrap-anywhere col-span-2">
        <EnvLink href="/agent" params={refOf(run)} title={`In ${run.workspace_id}`} className="link">
          {run.agent_id}
        </EnvLink>
      </Td>
      <Td>
        <span className="text-muted sm:hidden">Exit code </span>
        {run.exit_code ?? '–'}
      </Td>
      <Td className="max-sm:text-right">
        {run.outcome === 'silent' && run.duration_ms !== null && 'at least '}
        {run.duration_ms === null ? '–' : <Duration ms={run.duration_ms} />}
      </Td>
    </Tr>
  );
}

export function Runs({ name }: { name: string }): ReactNode {
  const pages = usePages(name);
  const params = { limit: 24, cursor: pages.cursor };
  const query = useApi<RunList>(`${groupPath(name)}/runs`, params, { everyMs: 15 * SECOND });
  return (
    <Section flush title="Runs" description={`Newest first, in ${useZone()}. A run that never started has no row.`}>
      <Loaded query={query}>
        {({ runs, next_cursor }) => (
          <>
            {runs.length === 0 ? (
              <p className="px-4 py-3 text-muted">No run has been reported.</p>
            ) : (
              <Table label="Runs" className="max-sm:-mt-px max-sm:block">
                <thead className="bg-canvas max-sm:hidden">
                  <tr>
                    {['Started', 'Result', 'Agent', 'Exit code', 'Duration'].map((column) => (
                      <Th key={column}>{column}</Th>
                    ))}
                  </tr>
                </thead>
                <tbody className="max-sm:block">
                  {runs.map((run) => (
                    <RunRow key={`${keyOf(run)} ${run.started_at} ${run.instance_id}`} run={run} />
                  ))}
                </tbody>
              </Table>
            )}
            <Pager label="runs" pages={pages} next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
