import { setTimeout as sleep } from 'node:timers/promises';
import { OVERDUE_INTERVALS, STUCK_INTERVALS } from '@/lib/agents/liveness/agent-state';
import type { AgentList } from '@/lib/agents/liveness/replies';
import type { State } from '@/lib/agents/liveness/states';
import type { IncidentList } from '@/lib/alerting/incidents/replies';
import { RECOVERED_AFTER } from '@/lib/alerting/incidents/vocabulary';
import { sum } from '@/lib/core/collections';
import { MINUTE, SECOND } from '@/lib/core/time';
import { createDatabase } from '../../tests/support/postgres';
import { serve } from '../../tests/support/receivers/http';
import { ADMIN_KEY, type Rollcall } from '../../tests/support/server';
import { largeFleet, type Round } from '../large-fleet';
import { percentile, type Result } from '../load';
import { read, residentMegabytes, withServer } from '../server';
import { row, whole } from '../table';

const LIST = 'agents?limit=50&history=true';
export const FLEET_READS = [LIST, 'offline', 'facets', 'incidents?status=open'];

const VIEWS = {
  'the list': LIST,
  'by group': 'agents?limit=1&by_group=true',
  'one group': `${LIST}&group=group-8`,
  'a label': `${LIST}&label=region=region-1`,
  'a search': `${LIST}&q=agent-777`,
  'the groups': 'groups',
};
const GROUP_WAIT = SECOND;
const PATIENCE = 2 * MINUTE;
const WELL = { ok: true };
const REFUSED = { ok: false, reason: 'heartbeat_failed', http_status: 503 };

/** When each message reached the channel. */
type Inbox = { type: string; at: number }[];

const late = (ms: number): string => (Number.isFinite(ms) ? `${(ms / SECOND).toFixed(1)} s` : 'over 2 minutes');

/** How long after `due` it first holds. */
async function lateness(due: number, holds: () => Promise<boolean>): Promise<number> {
  await sleep(Math.max(0, due - Date.now()));
  for (; Date.now() < due + PATIENCE; await sleep(500)) if (await holds()) return Date.now() - due;
  return Number.POSITIVE_INFINITY;
}

/** Reads each view in turn for so long, as several open tabs would. */
async function benchViews(server: Rollcall, work: string, ms: number): Promise<void> {
  const views = Object.entries(VIEWS).map(([name, path]) => ({ name, path, waits: [] as number[] }));
  for (const end = Date.now() + ms; Date.now() < end; ) {
    for (const { path, waits } of views) {
      const began = performance.now();
      await read(server, path);
      waits.push(performance.now() - began);
      await sleep(250);
    }
  }
  const each = views.map(({ name, waits }) => `${name} ${whole(percentile(waits, 0.95))} ms`);
  row(`${work}: p95 of ${views[0]?.waits.length} reads`, ...each);
}

async function run(server: Rollcall, inbox: Inbox, agents: number, interval: number): Promise<void> {
  const open = async (): Promise<IncidentList['incidents']> =>
    (await read<IncidentList>(server, 'incidents?status=open&kind=agents')).incidents;
  const count = async (states: State[]): Promise<number> => {
    const { counts } = await read<AgentList>(server, LIST);
    return sum(states, (state) => counts[state]);
  };
  const listed = async (due: number, states: State[]): Promise<string> =>
    `all listed ${late(await lateness(due, async () => (await count(states)) === agents))} after it was due`;

  /** An outage pages from its first agent on, and is whole with its last. */
  async function goDown(
    work: string,
    { first, last }: Round,
    after: number,
    states: [State, ...State[]],
  ): Promise<void> {
    const isListed = await listed(last + after, states);
    const paging = await count([states[0]]);
    const gathered = await lateness(last + after, async () => sum(await open(), ({ size }) => size) >= paging);
    const pagesOf = (): Inbox => inbox.filter(({ type, at }) => type === 'incident.opened' && at > first);
    const incidents = (await open()).length;
    await lateness(Date.now(), async () => pagesOf().length >= Math.max(1, incidents));
    const pagedAt = pagesOf()[Math.max(1, incidents) - 1]?.at ?? Number.POSITIVE_INFINITY;
    const paged = `${pagesOf().length} pages for ${incidents} incidents, the last ${late(pagedAt - first - after - GROUP_WAIT)} after it was due`;
    row(work, isListed, `all in incidents after ${late(gathered)}`, paged);
  }

  const start = largeFleet(server, agents, interval);
  const loads: Result[] = [];
  let fleet = start();
  try {
    row(
      `${whole(agents)} agents join, at ${interval / SECOND} s`,
      await listed((await fleet.say(WELL)).last, ['online']),
    );
    await benchViews(server, 'all are online', 3 * interval);

    await goDown('all fail', await fleet.say(REFUSED), STUCK_INTERVALS * interval, ['stuck']);
    await benchViews(server, 'all are down', 2 * interval);

    const { last } = await fleet.say(WELL);
    const isBack = await listed(last, ['online']);
    const countOf = (type: string): number => inbox.filter((message) => message.type === type).length;
    const isOver = async (): Promise<boolean> => countOf('incident.resolved') >= countOf('incident.opened');
    row('all return', isBack, `told of it ${late(await lateness(last + RECOVERED_AFTER, isOver))} after it was due`);

    const silenced = await fleet.stop();
    loads.push(silenced);
    // A pool's members are away.
    await goDown('all go silent', silenced, OVERDUE_INTERVALS * interval, ['silent', 'away']);

    fleet = start();
    row('all return from silence', await listed((await fleet.say(WELL)).last, ['online']));
  } finally {
    loads.push(await fleet.stop());
  }
  row(
    `ingest of ${whole((agents * SECOND) / interval)} heartbeats a second, in batches`,
    ...loads.map(
      ({ perSecond, p99 }, n) =>
        `${n ? 'after' : 'before'} the silence ${whole(perSecond)} a second, p99 ${whole(p99)} ms`,
    ),
  );
}

/** At 10 minutes, 100,000 agents at 30 s. Fewer minutes shrink both, which keeps the rate of heartbeats. */
export async function benchFleet(postgresUrl: string, { minutes }: { minutes: number }): Promise<void> {
  const scale = Math.min(minutes, 10);
  const inbox: Inbox = [];
  const channel = await serve(({ body }) => {
    inbox.push({ type: (JSON.parse(body) as { type: string }).type, at: Date.now() });
    return { status: 204 };
  });
  async function measure(server: Rollcall): Promise<void> {
    const response = await fetch(`${server.url}/api/v1/channels`, {
      method: 'POST',
      headers: { authorization: `Bearer ${ADMIN_KEY}` },
      body: JSON.stringify({ kind: 'webhook', url: channel.origin, group_wait_s: GROUP_WAIT / SECOND }),
    });
    if (!response.ok) throw new Error(`The channel could not be saved: ${await response.text()}`);
    const megabytes: number[] = [];
    const sampling = setInterval(() => megabytes.push(residentMegabytes(server)), SECOND);
    await run(server, inbox, scale * 10_000, scale * 3 * SECOND).finally(() => clearInterval(sampling));
    row('server memory through all of this', `at most ${whole(Math.max(...megabytes))} MB`);
  }
  const env = { ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: 'true' };
  await withServer(await createDatabase(postgresUrl), measure, { env }).finally(() => channel.close());
}
