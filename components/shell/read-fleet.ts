import { read } from '@/components/data/request';
import { withParams } from '@/components/data/url';
import { DOUBTFUL_FLAGS } from '@/components/fleet/flags';
import type { Evidence } from '@/components/fleet/headline';
import type { AgentList } from '@/lib/liveness/replies';
import type { Flag } from '@/lib/liveness/vocabulary';

export type Fleet = AgentList & Evidence;

/** The counts and, where they alone would read as all well, the flags that could say otherwise. */
export async function readFleet(url: string, signal: AbortSignal): Promise<Fleet> {
  const list = await read<AgentList>(url, signal);
  const { stuck, silent, reconnecting, unknown, online } = list.counts;
  const looksWell = online > 0 && stuck + silent + reconnecting + unknown === 0;
  const count = async (flag: Flag): Promise<[Flag, number]> => [
    flag,
    (await read<AgentList>(withParams(url, { state: 'online', flag }), signal)).total,
  ];
  return { ...list, doubts: looksWell ? await Promise.all(DOUBTFUL_FLAGS.map(count)) : [] };
}
