import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, inject, it, vi } from 'vitest';
import { heartbeat, read } from '../server/client';
import { ADMIN_KEY, INGEST_KEY, type Rollcall, startRollcall } from '../support/server';
import { createClock } from './clock';
import { startFragilePostgres } from './fragile-postgres';
import { asksToRetry, createKey, health, PATIENTLY, post } from './requests';
import { AGENTS, OVERDUE_MS, startTraffic } from './traffic';

/** The stated 10 s, and most of that again for a loaded machine. Two timeouts in a row would exceed it. */
const REFUSED_WITHIN_MS = 18_000;

describe.skipIf(!inject('postgresUrl') || process.platform !== 'linux')('a server whose PostgreSQL', () => {
  const clock = createClock();
  let database: Awaited<ReturnType<typeof startFragilePostgres>>;
  let server: Rollcall;
  let key: string;
  beforeAll(async () => {
    database = await startFragilePostgres();
    const env = { DATABASE_URL: database.url, ROLLCALL_INGEST_KEY: INGEST_KEY, ROLLCALL_ADMIN_KEY: ADMIN_KEY };
    server = await startRollcall({ env: { ...env, ...clock.env } });
    key = await createKey(server.url, 'fleet');
  });
  afterAll(async () => {
    await server?.stop('SIGKILL');
    await database?.stop();
  });

  const healthBecomes = (status: number, timeout = PATIENTLY.timeout) =>
    vi.waitFor(async () => expect(await health(server.url)).toBe(status), { ...PATIENTLY, timeout });

  async function expectRefusals(): Promise<void> {
    const probe = heartbeat('probe', { stopping: true });
    const [answers] = await Promise.all([
      Promise.all([key, INGEST_KEY].map((sender) => post(server.url, probe, sender))),
      healthBecomes(503, REFUSED_WITHIN_MS),
    ]);
    expect(answers).toMatchObject([{ status: 503 }, { status: 503 }]);
    expect(answers.filter((answer) => !asksToRetry(answer) || answer.ms > REFUSED_WITHIN_MS)).toEqual([]);
  }

  async function expectUnknown(workspace: string): Promise<void> {
    const { counts } = await read(server, `agents?workspace_id=${workspace}`);
    expect(counts).toMatchObject({ online: 0, silent: 0, unknown: AGENTS });
  }

  /** Causes the fault during writes, and keeps it up until every agent is overdue by the clock. */
  async function survive({ begin, end }, meanwhile = async (_workspace: string) => {}): Promise<void> {
    const traffic = startTraffic([server.url], { key, now: clock.now });
    await traffic.midWrite();
    await begin();
    try {
      const overdueAt = clock.now() + OVERDUE_MS;
      const overdue = () => vi.waitUntil(() => clock.now() > overdueAt, PATIENTLY);
      await clock.runDuring(() => Promise.all([expectRefusals(), overdue()]));
      await meanwhile(traffic.workspace);
    } finally {
      await end();
    }
    await traffic.expectNoHarm(server);
    await healthBecomes(200);
    expect(traffic.refusals.filter(({ status, ms }) => status !== 503 || ms > REFUSED_WITHIN_MS)).toEqual([]);
  }

  it('crashes refuses events until it is back, and loses none', () =>
    survive({ begin: database.crash, end: database.restart }));

  it('hangs refuses events until it moves again, and doubles none', () =>
    survive({ begin: database.freeze, end: database.thaw }));

  it('has its tables locked refuses events, and blames no agent', async () => {
    const admin = postgres(database.url, { max: 1 });
    await survive(
      {
        begin: () => admin.unsafe('begin; lock table signals in exclusive mode'),
        end: () => admin.end(),
      },
      expectUnknown,
    );
  });

  it('turns read-only goes on showing the fleet, and writes again once it may', async () => {
    await survive(
      {
        // As in a failover, the old connections end. The new ones stay read-only for as long as they last.
        begin: () =>
          database.run(
            `alter database ${database.name} set default_transaction_read_only = on`,
            `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${database.name}'`,
          ),
        end: () => database.run(`alter database ${database.name} reset default_transaction_read_only`),
      },
      expectUnknown,
    );
    await createKey(server.url, 'after');
  });
});
