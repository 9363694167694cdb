import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { incidentsQuery, listIncidents } from '@/lib/alerting/incidents/list-incidents';
import { acknowledgeIncident } from '@/lib/alerting/incidents/respond';
import { endMute } from '@/lib/alerting/mutes/mutes';
import { changeChannel, createChannel } from '@/lib/alerting/notifications/manage-channels';
import { openRig } from '@/tests/alerting/notifications/rig';
import { describeDb } from '@/tests/support/databases';
import { beat, reconnect } from '@/tests/support/fleet';
import { rows } from '@/tests/support/rows';
import { type Agent, type Channel, createOracle } from './oracle';

const SEED = Number(process.env.PAGING_SEED ?? 15);
const RUNS = Number(process.env.PAGING_RUNS ?? 3);
const NAMES = ['a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'b3'];
/** A fourth would make it flap. */
const MOST_OUTAGES = 3;

const pick = fc.nat(99);
const some = fc.subarray(NAMES, { minLength: 1, maxLength: 3 });
const kind = (type: string, weight: number, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...fields }),
});
const limits = fc.record({
  workspaces: fc.constantFrom(null, ['a'], ['b']),
  owners: fc.constantFrom(null, null, ['search']),
});
const scope = fc.oneof(
  fc.record({ workspace_id: fc.constantFrom('a', 'b') }),
  fc.constantFrom(...NAMES).map((name) => ({ workspace_id: name[0], agent_id: name })),
);
const step = fc.oneof(
  kind('fail', 7, { names: some, status: fc.constantFrom(429, 429, 401, 503) }),
  kind('recover', 4, { names: some }),
  kind('stop', 2, { names: some }),
  kind('hand over', 1, { names: some }),
  kind('wait', 4, { seconds: fc.constantFrom(60, 119, 125, 310) }),
  kind('mute', 3, { scope }),
  kind('unmute', 3, { pick }),
  kind('acknowledge', 4, { pick }),
  kind('edit', 1, { pick, limits }),
  kind('restart', 1),
);

describeDb('the seven rules of paging', (context) => {
  /** Plays the steps on the real ingest path and jobs, and lets the oracle judge each. Returns the messages' reasons. */
  async function play(steps): Promise<string[]> {
    const { db } = context;
    const rig = await openRig(db);
    const { env } = rig;
    await rig.fleet.group({ match: { labels: { team: 'search' } }, owner: 'search' });
    const agents = NAMES.map((name): Agent & { instance: number; outages: number } => ({
      ...{ name, workspace: name[0], owner: name === 'a4' ? 'search' : null, status: 'up', since: 0 },
      ...{ cause: '', muted: false, instance: 0, outages: 0 },
    }));
    const channels: Channel[] = [];
    for (const own of [{}, { workspaces: ['b'] }, { owners: ['search'] }, { escalate_after_s: 100 }]) {
      const fields = { workspaces: null, owners: null, escalate_after_s: null, ...own };
      const { id } = await createChannel(rig.call(), {
        kind: 'webhook',
        url: 'http://127.0.0.1:9/',
        group_wait_s: 0,
        ...fields,
      });
      channels.push({ id, ...fields });
    }
    let [now, mutes, incidents] = [0, [], []];
    const signalOf = ({ name, workspace, owner, status, cause, instance }) => {
      const fields = { agent_id: name, workspace_id: workspace, instance_id: `i${instance}`, interval_ms: 86_400_000 };
      const labelled = { ...fields, labels: { team: owner ?? 'none' } };
      if (status === 'down') return reconnect(now, 'gave_up', { ...labelled, http_status: Number(cause) });
      return beat(now, { ...labelled, stopping: status === 'stopped' });
    };
    const turnTo = (status, agent) => {
      if (agent.status === status || (status === 'down' && ++agent.outages > MOST_OUTAGES)) return false;
      if (agent.status === 'stopped') agent.instance += 1;
      return Object.assign(agent, { status, since: now });
    };
    const changes = {
      fail: (agent, { status }) => turnTo('down', agent) && Object.assign(agent, { cause: String(status) }),
      recover: (agent) => turnTo('up', agent),
      stop: (agent) => turnTo('stopped', agent),
      'hand over': (agent) =>
        agent.status !== 'stopped' && Object.assign(agent, { owner: agent.owner ? null : 'search' }),
    };
    const judge = createOracle();
    const reasons: string[] = [];

    await rig.fleet.send(agents.map(signalOf));
    for (const one of [{ type: 'wait' }, ...steps]) {
      now += one.seconds ?? (one.type === 'restart' ? 20 : 1);
      await (one.type === 'restart' ? rig.fleet.downUntil(now) : rig.fleet.observeUntil(now));
      const choose = (list) => list[one.pick % list.length];
      if (one.type === 'mute') mutes.push(await rig.mute(1e6, one.scope));
      if (one.type === 'unmute' && mutes.length > 0) {
        const { id } = choose(mutes);
        await endMute(db, env, id, rig.fleet.now());
        mutes = mutes.filter((mute) => mute.id !== id);
      }
      const open = incidents.filter(({ status }) => status === 'open');
      if (one.type === 'acknowledge' && open.length > 0)
        await acknowledgeIncident(db, { env, id: choose(open).id, by: 'Ada', now: rig.fleet.now() });
      if (one.type === 'edit')
        await changeChannel(rig.call(), Object.assign(choose(channels), one.limits).id, one.limits);
      const changed = agents.filter((agent) => one.names?.includes(agent.name) && changes[one.type](agent, one));
      for (const agent of agents)
        agent.muted = mutes.some(
          (mute) => mute.workspace_id === agent.workspace && (mute.agent_id ?? agent.name) === agent.name,
        );

      await rig.plan(now, ...changed.map(signalOf));
      incidents = (await listIncidents(db, env, incidentsQuery.parse({}))).incidents;
      const sent = await rows(
        db,
        sql`update deliveries set status = 'delivered' where status = 'pending' returning channel, message`,
      );
      const messages = sent.map(({ channel, message }) => ({
        ...JSON.parse(message),
        channel: channels.find(({ id }) => id === channel),
      }));
      judge(now, agents, channels, incidents, messages);
      reasons.push(...messages.map(({ reason }) => reason));
    }
    return reasons;
  }

  const fail = (...names: string[]) => ({ type: 'fail', names, status: 429 });
  const [acknowledge, muteA] = [
    { type: 'acknowledge', pick: 0 },
    { type: 'mute', scope: { workspace_id: 'a' } },
  ];

  // A few random runs seldom get this far.
  test.each([
    [
      'a cause joins an acknowledged incident only in its workspace',
      [fail('a1', 'a2'), acknowledge, fail('a3'), fail('b1')],
      'opened',
    ],
    ['muted agents double nothing', [fail('a1', 'b1'), acknowledge, muteA, fail('a2', 'a3')], 'opened'],
    ['what a mute left doubles', [fail('a1', 'a2', 'b1'), muteA, acknowledge, fail('b2')], 'doubled'],
    [
      'a muted agent has a new cause, and then stops',
      [
        fail('a1'),
        muteA,
        { type: 'recover', names: ['a1'] },
        { ...fail('a1'), status: 503 },
        { type: 'stop', names: ['a1'] },
        { type: 'wait', seconds: 125 },
      ],
      'resolved',
    ],
  ])('hold when %s', async (_, steps, reason) => {
    expect((await play(steps)).at(-1)).toBe(reason);
  });

  test('hold after every step of random runs', { timeout: RUNS * 60_000 }, async () => {
    const reasons = new Set<string>();
    const property = fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 40 }), async (steps) => {
      for (const reason of await play(steps)) reasons.add(reason);
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true, unbiased: true });
    expect([...reasons]).toEqual(expect.arrayContaining(['opened', 'new_cause', 'unmuted', 'resolved']));
  });
});
