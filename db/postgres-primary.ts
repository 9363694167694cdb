import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { z } from 'zod';
import { driverMessage } from './errors';
import { type Address, createPool, type Pool } from './postgres-pool';
import { row } from './sql';

/** Which of several hosts takes the writes. */
export interface Primary {
  address(): Address;
  onChange(listener: (address: Address) => void): void;
  close(): Promise<void>;
}

interface Host {
  address: Address;
  pool: Pool;
  /** 0 unless it last answered as a primary. Each promotion begins a higher one. */
  timeline: number;
  fault?: string;
}

const ASK_EVERY_MS = 1000;
const ASKING = { max: 1, connect_timeout: 4, query_timeout: 2 };

const walRow = z.object({ file: z.string().nullable() });

export const nameOf = ({ host, port }: Address): string => `${host} port ${port}`;

async function ask(host: Host): Promise<void> {
  try {
    const { file } = await row(
      host.pool.db(),
      walRow,
      sql`select case when not pg_is_in_recovery() then pg_walfile_name(pg_current_wal_lsn()) end as file`,
    );
    host.timeline = file ? Number.parseInt(file.slice(0, 8), 16) : 0;
    host.fault = 'it is a standby';
  } catch (error) {
    host.timeline = 0;
    host.fault = driverMessage(error);
  }
}

/**
 * Asks every host of `url` each second; null if it names only one. The driver could try them in turn, but it would wait
 * out a hung host for each new connection, and would write to an old primary that was never told of its successor.
 */
export async function watchPrimary(url: string): Promise<Primary | null> {
  const { options } = postgres(url, { target_session_attrs: 'primary' });
  if (options.host.length < 2) return null;
  const hosts = options.host.map((host, index): Host => {
    const address = { host, port: options.port[index] as number };
    return { address, pool: createPool(url, ASKING, address), timeline: 0 };
  });
  const closing = new AbortController();
  const close = async (): Promise<void> => {
    closing.abort();
    await Promise.all(hosts.map(({ pool }) => pool.close(0)));
  };

  await Promise.all(hosts.map(ask));
  let primary = hosts.reduce((best, host) => (host.timeline > best.timeline ? host : best));
  let { timeline } = primary;
  if (timeline === 0) {
    await close();
    const faults = hosts.map(({ address, fault }) => `${nameOf(address)}: ${fault}`);
    throw new Error(`none of its hosts answers as the primary (${faults.join('; ')})`);
  }

  const listeners: ((address: Address) => void)[] = [];
  async function follow(host: Host): Promise<never> {
    for (;;) {
      await sleep(ASK_EVERY_MS, null, { signal: closing.signal });
      await ask(host);
      // The same timeline is another way to the same server. A lower one lacks events that were acknowledged.
      if (host.timeline > timeline || (host.timeline === timeline && primary.timeline === 0)) {
        if (host !== primary) for (const listener of listeners) listener(host.address);
        primary = host;
      }
      timeline = primary.timeline || timeline;
    }
  }
  // They reject when it is closed.
  void Promise.allSettled(hosts.map(follow));
  return { address: () => primary.address, onChange: (listener) => void listeners.push(listener), close };
}
