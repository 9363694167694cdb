import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEnv, useHref } from '@/components/data/env';
import { read } from '@/components/data/request';
import { keyOf } from '@/components/shared/status/agent-ref';
import { NEXT_STEPS, STEP_NAMES } from '@/lib/agents/liveness/advice';
import type { Agent, AgentList } from '@/lib/agents/liveness/replies';
import { SECOND } from '@/lib/core/time';

/** One page of the list. */
export const MOST_LISTED = 1000;
export const TO_RESTART = STEP_NAMES.filter((step) => NEXT_STEPS[step].restart === 'yes').join();
const COLUMNS = ['workspace_id', 'agent_id', 'host', 'release', 'flags', 'next_step'];

async function toCsv(agents: Agent[]): Promise<string> {
  // The CSV writer is large, and the answers above should not wait for it.
  const { stringify } = await import('csv-stringify/browser/esm/sync');
  const records = agents.map((agent) => ({ ...agent, flags: agent.flags.join(' ') }));
  return stringify(records, { header: true, columns: COLUMNS, escape_formulas: true, quoted_match: /[\r\n]/ });
}

/**
 * An incident's agents whose next step ends in a restart, by host.
 * The CSV is made ahead of the tap, since a phone's browser refuses to copy after waiting for the network.
 */
export function useStranded(incident: number): UseQueryResult<{ agents: Agent[]; csv: string }> {
  const url = useHref()('/api/v1/agents', { incident, next_step: TO_RESTART, limit: MOST_LISTED });
  return useQuery({
    queryKey: ['api', useEnv(), url, 'by host'],
    queryFn: async ({ signal }) => {
      const { agents } = await read<AgentList>(url, signal);
      const order = new Intl.Collator('en', { numeric: true }).compare;
      agents.sort((a, b) => order(a.host ?? '', b.host ?? '') || order(keyOf(a), keyOf(b)));
      return { agents, csv: await toCsv(agents) };
    },
    refetchInterval: 5 * SECOND,
    gcTime: 10 * SECOND,
  });
}
