import { randomUUID } from 'node:crypto';
import type { Fields } from '@/lib/core/text/clean';
import { SECOND } from '@/lib/core/time';
import { WORKSPACES } from './fleet';
import type { Result } from './load';
import { type Address, send } from './server';

const BATCH = 1000;

/** When the first and the last agent sent its heartbeat. */
export interface Round {
  first: number;
  last: number;
}

export interface Reporting {
  /** From now on, heartbeats have these fields. Resolves once every agent has sent one such. */
  say(fields: Fields): Promise<Round>;
  /** Each agent's last heartbeat, and how ingest kept up. */
  stop(): Promise<Round & Result>;
}

/** Gives a function that has the agents report in turn, spread evenly over their interval. */
export function largeFleet(server: Address, agents: number, intervalMs: number): () => Reporting {
  const instances = Array.from({ length: agents }, () => randomUUID());
  const batches = agents / BATCH;
  const heartbeat = (agent: number, fields: Fields): Fields => ({
    event: 'heartbeat',
    id: randomUUID(),
    time: Date.now(),
    workspace_id: `ws-${agent % WORKSPACES}`,
    agent_id: `agent-${agent}`,
    instance_id: instances[agent],
    generation: 1,
    interval_ms: intervalMs,
    host: `host-${agent % 500}`,
    release: '1.8.0',
    labels: { region: `region-${agent % 5}` },
    no_progress_ms: agent % 5000,
    ...fields,
  });

  return () => {
    const sentAt: number[] = [];
    let fields: Fields | undefined;
    let load: Promise<Result> | undefined;
    let onSent = (): void => {};
    const latestRound = (): Round => ({ first: sentAt.at(-batches) ?? 0, last: sentAt.at(-1) ?? 0 });
    function next(): Fields[] | undefined {
      const said = fields;
      if (!said) return undefined;
      const from = (sentAt.length % batches) * BATCH;
      sentAt.push(Date.now());
      onSent();
      return Array.from({ length: BATCH }, (_, n) => heartbeat(from + n, said));
    }
    return {
      say: (said) =>
        new Promise((resolve, reject) => {
          const until = sentAt.length + batches;
          fields = said;
          onSent = () => sentAt.length === until && resolve(latestRound());
          load ??= send(server, { connections: 8, rate: (batches * SECOND) / intervalMs, next });
          load.catch(reject);
        }),
      async stop() {
        fields = undefined;
        if (!load) throw new Error('The fleet has not begun to report.');
        return { ...(await load), ...latestRound() };
      },
    };
  };
}
