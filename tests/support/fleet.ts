import { randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import pino from 'pino';
import type { Db } from '@/db/sql';
import { definition } from '@/lib/agents/group-rules/definition';
import { applyGroups } from '@/lib/agents/groups/apply-groups';
import { listGroups } from '@/lib/agents/groups/list-groups';
import { deleteGroup, saveGroup } from '@/lib/agents/groups/save-group';
import { agentsQuery, listAgents } from '@/lib/agents/liveness/list-agents';
import { listOutages, outagesQuery } from '@/lib/agents/liveness/list-outages';
import { noteSilences } from '@/lib/agents/liveness/note-silences';
import { observe } from '@/lib/agents/liveness/observe';
import { restoreAgents, retireAgents } from '@/lib/agents/liveness/retire-agents';
import { countSpans } from '@/lib/analysis/availability/count-spans';
import { rollUpPools } from '@/lib/analysis/availability/pool-rollups';
import { availabilityQuery, readAvailability } from '@/lib/analysis/availability/read-availability';
import { packOutages } from '@/lib/analysis/recovery/outage-days';
import { readRecovery, recoveryQuery } from '@/lib/analysis/recovery/read-recovery';
import { eventsQuery } from '@/lib/analysis/search/events-query';
import { listEvents } from '@/lib/analysis/search/list-events';
import { eventsFormat } from '@/lib/ingest/formats/events';
import type { Format } from '@/lib/ingest/formats/format';
import { ingest } from '@/lib/ingest/ingest';
import { createWriteQueue, type WriteQueue } from '@/lib/ingest/queue/write-queue';
import { listSenders, sendersQuery } from '@/lib/ingest/senders/list-senders';
import { pathOf } from '@/lib/web/receive';
import { testSettings } from '@/tests/support/settings';

export const T0 = Date.parse('2026-03-10T12:00:00Z');
export const at = (seconds: number) => new Date(T0 + seconds * 1000).toISOString();

type Fields = Record<string, unknown>;
type Query = Record<string, string>;

const event = (name: string, seconds: number, fields: Fields) => ({
  event: name,
  workspace_id: 'ws',
  time: at(seconds),
  ...fields,
});
const scout = { agent_id: 'scout', instance_id: 'a' };

/** Builders of events, at seconds from T0. */
export const beat = (seconds: number, fields: Fields = {}) => event('heartbeat', seconds, { ...scout, ...fields });
export const beats = (from: number, to: number, fields: Fields = {}) =>
  Array.from({ length: Math.floor((to - from) / 30) + 1 }, (_, n) => beat(from + n * 30, fields));
export const reconnect = (seconds: number, outcome: string, fields: Fields = {}) =>
  event('reconnect', seconds, { ...scout, outcome, ...fields });
export const retry = (seconds: number, recovered: boolean, fields: Fields = {}) =>
  event('document_session_open_retry', seconds, { attempts: recovered ? 2 : 3, recovered, ...fields });
export const operation = (seconds: number, outcome: string, fields: Fields = {}) =>
  event('workspace_operation', seconds, { operation: 'edit', outcome, ...fields });
export const refused = { ok: false, reason: 'heartbeat_failed', http_status: 503 };

/** The real ingest path and reads, in an environment of their own, on a clock that starts at T0 and that the test moves. */
export async function openFleet(db: Db, env = `test-${randomUUID().slice(0, 8)}`) {
  let time = T0;
  const now = () => time;
  const runtime = { db, now, settings: testSettings(), log: pino({ level: 'error' }) };
  const writeQueues: WriteQueue[] = [];
  const replica = (keyId = 'key') => {
    const writeQueue = createWriteQueue(runtime);
    writeQueues.push(writeQueue);
    return (body: unknown, format: Format = eventsFormat, contentType?: string) => {
      const bytes = Buffer.isBuffer(body) ? body : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
      return ingest({ ...runtime, writeQueue }, format.decode(bytes, contentType), {
        env,
        keyId,
        endpoint: pathOf(format),
        time,
      });
    };
  };
  await db.execute(sql`delete from observation`);
  await db.execute(sql`delete from gaps`);
  await observe(db, time);
  const agents = (query: Query = {}) => listAgents(db, env, agentsQuery.parse(query), time);
  const named = (agent_id: string) => [{ env, workspace_id: 'ws', agent_id }];

  return {
    ...{ ...runtime, env, replica, agents, send: replica() },
    /** Time passes while Rollcall observes. */
    async runUntil(seconds: number) {
      time = T0 + seconds * 1000;
      await db.execute(sql`update observation set seen_at = ${time}`);
      await noteSilences(db, time);
    },
    /** Time passes while Rollcall observes, and its other jobs are dead. */
    async observeUntil(seconds: number) {
      time = T0 + seconds * 1000;
      await db.execute(sql`update observation set seen_at = ${time}`);
    },
    /** Time passes with no background work at all. */
    jumpTo(seconds: number) {
      time = T0 + seconds * 1000;
    },
    /** Rollcall is down, and starts again at this time. */
    async downUntil(seconds: number) {
      time = T0 + seconds * 1000;
      await observe(db, time);
      await noteSilences(db, time);
    },
    /** As they are once every replica has flushed. */
    async senders(query: Query = {}) {
      await Promise.all(writeQueues.map(({ stats }) => stats.flush()));
      return (await listSenders(db, env, sendersQuery.parse(query), time)).senders;
    },
    commits: () => writeQueues.reduce((total, { meter }) => total + meter.commits, 0),
    agent: async () => (await agents()).agents[0],
    outages: async (query: Query = {}) => (await listOutages(db, env, outagesQuery.parse(query), time)).outages,
    eventPage: (query: Query = {}) => listEvents(db, env, eventsQuery.parse(query), time),
    events: async (query: Query = {}) => (await listEvents(db, env, eventsQuery.parse(query), time)).events,
    recovery: (query: Query = {}) => readRecovery(db, env, recoveryQuery.parse(query), time),
    availability: (query: Query = {}) => readAvailability(db, env, availabilityQuery.parse(query), time),
    /** Runs the jobs that keep the rollups of spans and outages. */
    async rollUp() {
      await countSpans(db, now);
      await rollUpPools(db, time);
      await packOutages(db);
    },
    /** Saves a group, by default of the workspace `ws`. */
    group: (fields: Fields = {}, name = 'team') =>
      saveGroup(db, env, name, definition.parse({ match: { workspace_id: 'ws' }, ...fields }), time),
    ungroup: (name = 'team') => deleteGroup(db, env, name, time),
    groups: async () => (await listGroups(db, env, {}, time)).groups,
    applyGroups: () => applyGroups(db, now),
    retire: (agentId = 'scout') => retireAgents(db, named(agentId), time),
    restore: (agentId = 'scout') => restoreAgents(db, named(agentId), time),
  };
}

export type Fleet = Awaited<ReturnType<typeof openFleet>>;
