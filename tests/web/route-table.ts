import { randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { issueDemoLink } from '@/lib/access/auth/demo';

const RESPONDERS = ['responder', 'respond key', 'admin', 'admin key', 'visitor'];
const READERS = ['viewer', 'read key', ...RESPONDERS];

/** Who gets in, written out here so that the test does not lean on the rights that it checks. */
export const GRANTS = {
  anyone: ['nobody', 'ingest key', ...READERS],
  ingest: ['ingest key'],
  read: READERS,
  respond: RESPONDERS,
  report: RESPONDERS.filter((who) => who !== 'visitor'),
  admin: ['admin', 'admin key'],
};

const agent = { workspace_id: 'ws', agent_id: 'scout' };
const operation = { workspace_id: 'ws', ref: 'id:op' };
const address = () => `${randomUUID()}@example.com`;
const byId = ({ id }, body?) => ({ params: { id }, body });
const newKey = { body: { name: 'Spare', kind: 'read' } };
const newMute = ({ now }) => ({ body: { ...agent, release: 'next', ends_at: new Date(now + 60_000).toISOString() } });
const weekly = () =>
  byId(
    { id: `Patch night ${randomUUID()}` },
    { release: 'next', days: ['sun'], from: '02:00', to: '04:00', tz: 'UTC' },
  );
const newChannel = ({ url }) => ({ body: { kind: 'webhook', workspaces: ['unheard-of'], url } });
const report = async ({ must }) => ({
  body: { handle: (await must('POST /api/v1/reports/prepare', { body: operation })).handle },
});
const first = async ({ must }, list) => (await must(`GET /api/v1/${list}`))[list][0];
const group = async ({ must }) => ({ fingerprint: (await must('GET /api/v1/failures')).groups[0].fingerprint });
const plainSender = async ({ must }) => (await must('GET /api/v1/senders')).senders.find(({ service }) => !service);
const channel = (world) => world.must('POST /api/v1/channels', newChannel(world));
const chatChannel = async (world) =>
  byId(await world.must('POST /api/v1/channels', { body: { ...newChannel(world).body, kind: 'slack' } }));

const outageIncident = async ({ must }) =>
  byId((await must('GET /api/v1/incidents')).incidents.find(({ kind }) => kind === 'agents'));
const alertIncident = async ({ must }) =>
  (await must('GET /api/v1/incidents')).incidents.find(({ kind }) => kind !== 'agents');

/** A request that has something to change, since `opposite` is called first. */
const after = (opposite, make) => async (world) => {
  await world.must(opposite, await make(world, true));
  return make(world, false);
};
const agents = () => ({ body: { agents: [agent] } });
const fix = async (world, isFix) => ({ body: { ...(await group(world)), ...(isFix && { release: '2' }) } });

async function savedGroup({ must }) {
  await must(
    'PUT /api/v1/groups/[id]',
    byId(
      { id: 'Night jobs' },
      {
        match: { workspace_id: 'ws' },
        owner: 'Team A',
        expect: ['Night owl'],
        min_online: 99,
        grace_s: 0,
        target: 99.9,
      },
    ),
  );
  return byId({ id: 'Night jobs' });
}

async function unanswered({ db }, { id }) {
  await db.execute(sql`update incidents set acknowledged_at = null, resolved_at = null where id = ${id}`);
  return byId({ id });
}

async function user({ db }) {
  const id = randomUUID();
  await db.execute(sql`insert into users (id, name, email) values (${id}, 'Spare', ${address()})`);
  return { id };
}

/**
 * Every route: who may call it, and a request that succeeds for them. `world.must` calls another route as an admin, in
 * the caller's environment. A third item is the status of a route that has no success to offer here.
 */
export const ROUTES = {
  'GET /api/health': ['anyone'],
  'GET /api/ready': ['anyone'],
  'GET /api/v1/openapi.json': ['anyone'],
  'POST /api/auth/[action]': ['anyone', () => ({ params: { action: 'sign-up' } }), 404],
  'POST /api/pagerduty': ['anyone', () => ({ body: {} }), 403],
  'GET /api/auth/oidc/[step]': ['anyone', () => ({ params: { step: 'start' } }), 404],

  'POST /api/v1/events': [
    'ingest',
    () => ({ body: { event: 'heartbeat', workspace_id: 'ws', agent_id: 'other', latency_ms: -1 }, isFaulty: true }),
  ],
  'POST /api/v1/logs': ['ingest', () => ({ body: { log: 'hello' } })],
  'POST /api/v1/cloudflare/tail': ['ingest', () => ({ body: [] })],
  'POST /api/v1/cloudflare/logpush': ['ingest', () => ({ body: { Logs: [] } })],
  'POST /api/otlp/v1/logs': ['ingest', () => ({ body: { resourceLogs: [] } })],

  'POST /api/mcp': ['read', () => ({ body: { jsonrpc: '2.0', id: 1, method: 'tools/list' } })],
  'GET /metrics': ['read'],
  'GET /api/v1/agents': ['read'],
  'GET /api/v1/agents/detail': ['read', () => ({ query: agent })],
  'GET /api/v1/agents/export': ['read'],
  'GET /api/v1/agents/timeline': ['read', () => ({ query: agent })],
  'GET /api/v1/channels/coverage': ['read'],
  'GET /api/v1/channels/health': ['read'],
  'GET /api/v1/channels/routing': ['read', () => ({ query: agent })],
  'GET /api/v1/deliveries': ['read'],
  'GET /api/v1/deliveries/agent': ['read', () => ({ query: agent })],
  'GET /api/v1/events': ['read'],
  'GET /api/v1/facets': ['read'],
  'GET /api/v1/failures': ['read'],
  'GET /api/v1/failures/detail': ['read', async (world) => ({ query: await group(world) })],
  'GET /api/v1/failures/invocations': ['read'],
  'GET /api/v1/groups': ['read'],
  'GET /api/v1/groups/[id]': ['read', savedGroup],
  'GET /api/v1/groups/[id]/online': ['read', savedGroup],
  'GET /api/v1/groups/[id]/runs': ['read', savedGroup],
  'GET /api/v1/previews/schedule': ['read', () => ({ query: { cron: '0 * * * *' } })],
  'GET /api/v1/incidents': ['read'],
  'GET /api/v1/incidents/[id]': ['read', outageIncident],
  'GET /api/v1/incidents/[id]/write-up': ['read', outageIncident],
  'GET /api/v1/mutes': ['read'],
  'GET /api/v1/repeating-mutes': [
    'read',
    async ({ must }) => void (await must('PUT /api/v1/repeating-mutes/[id]', weekly())),
  ],
  'GET /api/v1/needs': ['read'],
  'GET /api/v1/offline': ['read'],
  'GET /api/v1/operations': ['read', () => ({ query: { id: 'op' } })],
  'GET /api/v1/outages': ['read'],
  'GET /api/v1/availability': ['read'],
  'GET /api/v1/downtime': ['read'],
  'GET /api/v1/recovery': ['read'],
  'GET /api/v1/recovery/curve': ['read'],
  'GET /api/v1/review': ['read'],
  'GET /api/v1/review/incidents': ['read'],
  'GET /api/v1/releases': ['read'],
  'GET /api/v1/releases/compare': ['read', () => ({ query: { a: '1.0', b: '1.1', no_service: 'true' } })],
  'GET /api/v1/releases/gate': ['read', () => ({ query: { service: 'calm', release: '1.1' } })],
  'GET /api/v1/search': ['read', () => ({ query: { q: 'op' } })],
  'GET /api/v1/senders': ['read'],
  'GET /api/v1/senders/agent': ['read', () => ({ query: { workspace_id: 'ws', agent_id: 'scout' } })],
  'GET /api/v1/thresholds': ['read'],
  'GET /api/v1/workspaces': ['read'],
  'GET /api/v1/workspaces/detail': ['read', () => ({ query: { workspace_id: 'ws' } })],

  'POST /api/v1/agents/retire': ['respond', after('POST /api/v1/agents/restore', agents)],
  'POST /api/v1/agents/restore': ['respond', after('POST /api/v1/agents/retire', agents)],
  'POST /api/v1/failures/resolve': ['respond', async (world) => ({ body: { ...(await group(world)), release: '2' } })],
  'POST /api/v1/failures/reopen': ['respond', after('POST /api/v1/failures/resolve', fix)],
  'POST /api/v1/incidents/[id]/acknowledge': [
    'respond',
    async (world) => unanswered(world, await first(world, 'incidents')),
  ],
  'POST /api/v1/incidents/[id]/notes': [
    'respond',
    async (world) => byId(await first(world, 'incidents'), { text: world.secret }),
  ],
  'POST /api/v1/incidents/[id]/resolve': ['respond', async (world) => unanswered(world, await alertIncident(world))],
  'POST /api/v1/mutes': ['respond', newMute],
  'DELETE /api/v1/mutes/[id]': [
    'respond',
    async (world) => byId(await world.must('POST /api/v1/mutes', newMute(world))),
  ],
  'GET /api/v1/previews/mute': ['respond', () => ({ query: { release: 'next' } })],
  'PUT /api/v1/repeating-mutes/[id]': ['respond', weekly],
  'DELETE /api/v1/repeating-mutes/[id]': [
    'respond',
    async ({ must }) => byId({ id: (await must('PUT /api/v1/repeating-mutes/[id]', weekly())).name }),
  ],
  'POST /api/v1/needs/settle': [
    'respond',
    async (world) => ({ body: { id: (await first(world, 'needs')).id, result: 'committed', note: world.secret } }),
  ],
  'POST /api/v1/operations/settle': ['respond', () => ({ body: { ...operation, result: 'committed' } })],
  'PATCH /api/v1/senders/[id]': [
    'respond',
    after('PATCH /api/v1/senders/[id]', async (world, dismissed) => byId(await plainSender(world), { dismissed })),
  ],

  'POST /api/v1/reports/prepare': ['report', () => ({ body: operation })],
  'POST /api/v1/reports/submit': ['report', report],
  'POST /api/v1/reports/decline': ['report', report],

  'GET /api/v1/disk': ['admin'],
  'GET /api/v1/audit': ['admin'],
  'GET /api/v1/channels': ['admin'],
  'GET /api/v1/channels/scopes': ['admin'],
  'POST /api/v1/channels': ['admin', newChannel],
  'PATCH /api/v1/channels/[id]': ['admin', async (world) => byId(await channel(world), { name: 'Renamed' })],
  'DELETE /api/v1/channels/[id]': ['admin', async (world) => byId(await channel(world))],
  'POST /api/v1/channels/[id]/test': ['admin', async (world) => byId(await channel(world))],
  'GET /api/v1/channels/[id]/digest': ['admin', chatChannel],
  'POST /api/v1/channels/[id]/digest': ['admin', chatChannel],
  'POST /api/v1/channels/[id]/secret': ['admin', async (world) => byId(await channel(world))],
  'PUT /api/v1/groups/[id]': ['admin', () => byId({ id: randomUUID().slice(0, 8) }, { match: { host: 'none' } })],
  'DELETE /api/v1/groups/[id]': ['admin', savedGroup],
  'GET /api/v1/previews/group': ['admin'],
  'GET /api/v1/config': ['admin'],
  'PUT /api/v1/config': [
    'admin',
    () => ({ body: { environments: { production: { groups: { [randomUUID()]: { match: { host: 'none' } } } } } } }),
  ],
  'GET /api/v1/invitations': ['admin'],
  'POST /api/v1/invitations': ['admin', () => ({ body: { email: address(), role: 'admin' } })],
  'DELETE /api/v1/invitations/[id]': ['admin', async ({ invite }) => byId(await invite(address()))],
  'GET /api/v1/keys': ['admin'],
  'POST /api/v1/keys': ['admin', () => newKey],
  'DELETE /api/v1/keys/[id]': ['admin', async ({ must }) => byId(await must('POST /api/v1/keys', newKey))],
  'GET /api/v1/reports/destination': ['admin'],
  'PUT /api/v1/reports/destination': ['admin', ({ url }) => ({ body: { url: `${url}&${randomUUID()}` } })],
  'PUT /api/v1/thresholds': [
    'admin',
    after('PUT /api/v1/thresholds', (_, enabled) => ({ body: { defect: { enabled } } })),
  ],
  'GET /api/v1/users': ['admin'],
  'PATCH /api/v1/users/[id]': ['admin', async (world) => byId(await user(world), { role: 'responder' })],
  'POST /api/v1/users/[id]/reset': ['admin', async (world) => byId(await user(world))],
  'DELETE /api/v1/users/[id]': ['admin', async (world) => byId(await user(world))],

  // Last, since the visitor goes with the demo.
  'DELETE /api/v1/demo': [
    'respond',
    async ({ db, now }) => {
      await issueDemoLink(db, now);
      return { query: { env: 'demo' } };
    },
  ],
};
