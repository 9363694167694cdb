import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { openDatabase, openReadReplica } from '@/db/open';
import { observe } from '@/lib/agents/liveness/observe';
import { LAG_HEADER } from '@/lib/core/api/lag-header';
import { HOUR, iso, MINUTE, SECOND } from '@/lib/core/time';
import { startHook } from '../alerting/notifications/rig';
import { heartbeat, read } from '../server/client';
import { freshPlace } from '../support/databases';
import { startInProcess } from '../support/in-process';
import { ADMIN_KEY } from '../support/server';
import { createClock } from './clock';
import { startFragilePostgres } from './fragile-postgres';
import { create, PATIENTLY, post } from './requests';
import { AGENTS, startTraffic } from './traffic';

type Postgres = Awaited<ReturnType<typeof startFragilePostgres>>;

const hostOf = ({ url }: Postgres): string => new URL(url).host;
const until = (check: () => Promise<void>) => vi.waitFor(check, PATIENTLY);

describe.skipIf(!inject('postgresUrl') || process.platform !== 'linux')('PostgreSQL with a synchronous standby', () => {
  const clock = createClock();
  const started: Postgres[] = [];
  let first: Postgres;
  let second: Postgres;
  let databaseUrl: string;

  async function addStandby(primary: Postgres, port = 0): Promise<Postgres> {
    const standby = await startFragilePostgres({ standbyOf: primary.url, port });
    started.push(standby);
    await primary.run(`alter system set synchronous_standby_names = '*'`, 'select pg_reload_conf()');
    const states = () => primary.run('select sync_state from pg_stat_replication');
    await until(async () => expect(await states()).toEqual([{ sync_state: 'sync' }]));
    return standby;
  }

  beforeAll(async () => {
    first = await startFragilePostgres();
    started.push(first);
    await (await openDatabase({ databaseUrl: first.url, dataDir: '' })).close();
    second = await addStandby(first);
    // The standby first, and with the option that libpq's users write.
    databaseUrl = `postgres://rollcall@${hostOf(second)},${hostOf(first)}/${first.name}?target_session_attrs=read-write`;
  });
  afterAll(() => Promise.all(started.map((server) => server.stop())));

  async function startReplica({ jobs = false, readUrl = '' }) {
    const { db, close } = await openDatabase({ databaseUrl, dataDir: '' });
    const replica = readUrl ? await openReadReplica(readUrl) : undefined;
    const server = await startInProcess(db, { jobs, now: clock.now, replica });
    server.runtime.settings.allowPrivateWebhooks = true;
    onTestFinished(() => server.stop().then(() => Promise.all([close(), replica?.close()]).then()));
    return server;
  }

  async function history({ url }, path: string) {
    const response = await fetch(`${url}/api/v1/${path}`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
    return { lag: response.headers.get(LAG_HEADER), ...(await response.json()) };
  }

  const stop = (agent: string) => heartbeat(agent, { stopping: true, time: iso(clock.now()) });

  it('reads history from the standby, tells its lag, and reads live states from the primary', async () => {
    const server = await startReplica({ readUrl: second.url });
    const { db } = server.runtime;
    await observe(db, clock.now());
    await post(server.url, stop('early'));
    clock.skip(MINUTE);
    // A primary that has been idle for a minute is no lag.
    await until(async () => expect(await history(server, 'events')).toMatchObject({ lag: '0', events: [{}] }));

    await observe(db, clock.now());
    await until(async () => expect((await history(server, 'events')).lag).toBe('0'));
    const { unobserved } = await history(server, 'recovery');
    await second.run('select pg_wal_replay_pause()');
    onTestFinished(async () => void (await second.run('select pg_wal_replay_resume()')));
    await until(async () =>
      expect(await second.run('select pg_get_wal_replay_pause_state() s')).toEqual([{ s: 'paused' }]),
    );
    await post(server.url, stop('late'));
    clock.skip(20 * SECOND);
    await observe(db, clock.now());
    const behind = await history(server, 'events');
    expect(behind.events).toHaveLength(1);
    expect(Number(behind.lag)).toBeGreaterThanOrEqual(20 * SECOND);
    expect((await history(server, 'recovery')).unobserved).toEqual(unobserved);
    expect(await history(server, 'agents?state=stopped')).toMatchObject({ lag: null, total: 2 });
    expect((await history(server, 'operations?unsettled=true')).lag).toBeNull();

    clock.skip(5 * MINUTE);
    await observe(db, clock.now());
    expect(await history(server, 'events')).toMatchObject({ lag: '0', events: [{}, {}] });
  });

  it('does not take another database for the read replica', async () => {
    const server = await startReplica({ readUrl: (await freshPlace('PostgreSQL')).databaseUrl });
    expect((await history(server, 'events')).events).toHaveLength(2);
  });

  it('while the standby hangs, acknowledges no event, nor its resend, and reads history from the primary', async () => {
    const server = await startReplica({ readUrl: second.url });
    const operation = { event: 'workspace_operation', operation: 'save', outcome: 'success', workspace_id: 'w' };
    const events = [{ ...operation, id: 'once', time: iso(clock.now()) }, stop('unconfirmed')];
    await post(server.url, { ...events[0], id: 'before' });
    second.freeze();
    try {
      for (const event of [...events, ...events]) {
        const answer = post(server.url, event);
        // As Rollcall's own time limit would, only sooner.
        const cancel = `select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'SyncRep'`;
        await Promise.race([answer, until(async () => expect(await first.run(cancel)).not.toEqual([]))]);
        expect(await answer).toMatchObject({ status: 503, body: expect.stringContaining('standby') });
      }
      expect(await history(server, 'events')).toMatchObject({ lag: '0', events: { length: 5 } });
    } finally {
      second.thaw();
    }
    expect(JSON.parse((await post(server.url, events)).body)).toMatchObject({ duplicates: 2 });
  });

  it('follows the primary when it is killed, and again when it hangs: nothing is lost, doubled or paged twice', async () => {
    const replicas = await Promise.all([startReplica({ jobs: true }), startReplica({ jobs: true })]);
    const [server] = replicas;
    const hook = await startHook();
    await create(server.url, 'channels', { kind: 'webhook', url: hook.url, group_wait_s: 0 });
    const urls = replicas.map(({ url }) => url);
    const traffic = startTraffic(urls, { now: clock.now });
    const gaps = async () => (await read(server, 'recovery')).unobserved.length;

    async function failOver(fault: () => unknown, standby: Postgres, meanwhile = async () => {}): Promise<void> {
      await traffic.midWrite();
      const before = await gaps();
      await fault();
      // Far past each agent's deadline, and past the lease of a delivery.
      clock.skip(MINUTE);
      await meanwhile();
      await standby.run('select pg_promote()');
      await traffic.midWrite();
      await until(async () => expect(await gaps()).toBe(before + 1));
    }

    // The receiver has this page, and says so only when the primary is gone.
    let answer = () => {};
    hook.answer = (response) => {
      answer = () => response.end();
    };
    await post(server.url, heartbeat('crashed', { stopping: true, exit_code: 1, interval_ms: HOUR }));
    await until(async () => expect(hook.requests).toHaveLength(1));
    await failOver(first.crash, second, async () => {
      answer();
      for (const { errors } of replicas) errors.length = 0;
      const hasFailed = ({ errors }) => errors.some((line) => line.includes('"job":"deliveries"'));
      await until(async () => expect(replicas.every(hasFailed)).toBe(true));
    });

    const third = await addStandby(second, Number(new URL(first.url).port));
    await failOver(second.freeze, third);
    // It wakes as a primary that has not heard of its successor.
    second.thaw();
    await traffic.midWrite();

    await traffic.expectNoHarm(server);
    expect((await read(server, 'deliveries')).deliveries).toMatchObject([
      { status: 'delivered', tries: [{ ok: true }] },
    ]);
    expect(hook.requests).toHaveLength(1);
    // One that starts now finds two primaries, and only the later has the agents' stops.
    const late = await startReplica({});
    expect((await read(late, `agents?workspace_id=${traffic.workspace}`)).counts.stopped).toBe(AGENTS);

    await Promise.all([second.crash(), third.crash()]);
    await expect(openDatabase({ databaseUrl, dataDir: '' })).rejects.toThrow(
      'none of its hosts answers as the primary',
    );
  });
});
