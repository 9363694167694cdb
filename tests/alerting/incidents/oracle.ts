import assert from 'node:assert/strict';

// The seven rules of paging, written from the manual. This file imports nothing of Rollcall, and sees only what the
// test did, the list of incidents and the messages.

export interface Agent {
  name: string;
  workspace: string;
  owner: string | null;
  status: 'up' | 'down' | 'stopped';
  /** When its status began, in seconds. */
  since: number;
  cause: string;
  muted: boolean;
}

export interface Channel {
  id: number;
  workspaces: string[] | null;
  owners: string[] | null;
  escalate_after_s: number | null;
}

const PAGES = ['opened', 'new_cause', 'doubled', 'unmuted', 'reminder'];
const takes = (channel: Channel, agent: Agent, owner = agent.owner) =>
  (channel.workspaces?.includes(agent.workspace) ?? true) && (channel.owners?.includes(owner) ?? true);
const presses = (agent: Agent) => agent.status === 'down' && !agent.muted;
const sight = (agent: Agent) => `${agent.workspace} ${agent.cause}`;
const namesIn = (incident): string[] => incident.stragglers.map(({ agent_id }) => agent_id);
const rule = (number: number, holds: unknown, what: string) => assert.ok(holds, `Rule ${number}: ${what}`);

/** Returns a function that judges each step, in order. */
export function createOracle() {
  let before = new Map<string, Agent>();
  const known = new Map();
  const threads = new Map();

  function checkIncident(incident, agents: Map<string, Agent>, all, now: number) {
    const isNew = !known.has(incident.id);
    const past = known.get(incident.id) ?? { openedAt: now, names: [], seen: new Set(), heard: new Set(), ever: [] };
    past.left ??= new Map();
    known.set(incident.id, past);
    const names = namesIn(incident);
    const held = names.map((name) => agents.get(name));

    if (isNew) {
      const young = [...known].filter(([id, other]) => id !== incident.id && now - other.openedAt <= 300);
      const twin = young
        .map(([id]) => all.find((one) => one.id === id))
        .find(
          (other) =>
            other.owner === incident.owner &&
            other.status === 'open' &&
            !other.acknowledged &&
            !known.get(other.id).cleared,
        );
      rule(7, !twin, `incident ${incident.id} opened beside ${twin?.id}, which was gathering`);
      for (const [id, other] of young) {
        const { owner, status } = all.find((one) => one.id === id);
        if (owner !== incident.owner || status !== 'open' || !other.acknowledged) continue;
        const covered = other.acknowledged.saw.filter(({ name }) => !other.mutedSince.has(name)).map(sight);
        rule(7, !held.some((agent) => covered.includes(sight(agent))), `${incident.id} pages for what ${id} covers`);
      }
    }
    for (const agent of held) {
      const [was, joins] = [before.get(agent.name), !past.names.includes(agent.name)];
      rule(4, agent.status !== 'down' || agent.owner === incident.owner, `${agent.name} is with another owner`);
      rule(
        6,
        agent.status === 'down' || now - agent.since < 120,
        `${agent.name} is well, and holds ${incident.id} open`,
      );
      if (!joins) continue;
      past.left.delete(agent.name);
      rule(3, agent.status === 'down', `${agent.name} joined while well`);
      const wasElsewhere =
        was.status !== 'down' && [...known.values()].some((other) => other.names.includes(agent.name));
      rule(3, now - past.openedAt <= 300 || wasElsewhere, `${agent.name} joined after 5 minutes`);
      rule(3, !past.acknowledged || past.seen.has(sight(agent)), `${agent.name} joined with a cause that nobody saw`);
    }
    for (const name of past.names.filter((one) => !names.includes(one))) {
      const { status, since, owner } = agents.get(name);
      rule(
        6,
        status === 'down' ? owner !== incident.owner : now - since >= 120,
        `${name} left ${incident.id} too soon`,
      );
      past.left.set(name, status === 'up' ? 'recovered' : 'ended');
    }
    rule(6, (incident.status === 'open') === names.length > 0, `incident ${incident.id} is wrongly ${incident.status}`);

    for (const agent of held.filter(({ muted }) => !muted)) past.heard.add(agent.name);
    past.cleared = past.acknowledged && !incident.acknowledged;
    if (past.cleared) {
      const outlasted = held.some((agent) => presses(agent) && past.mutedSince.has(agent.name));
      rule(1, outlasted || past.heard.size >= 2 * past.acknowledged.size, `muted trouble cleared ${incident.id}`);
      rule(1, held.some(presses), `${incident.id} lost its acknowledgement with nothing unmuted in trouble`);
    }
    if (incident.acknowledged && !past.acknowledged) {
      past.acknowledged = {
        size: held.filter(({ muted }) => !muted).length,
        most: past.heard.size,
        saw: held.filter(presses),
      };
      past.mutedSince = new Set();
    }
    if (!incident.acknowledged) past.acknowledged = undefined;
    if (past.acknowledged) {
      const fresh = held.filter(presses).length;
      rule(3, fresh === 0 || fresh < 2 * past.acknowledged.most, `${incident.id} doubled, and stays acknowledged`);
      for (const agent of held.filter(({ muted }) => muted)) past.mutedSince.add(agent.name);
    }
    for (const agent of held) {
      if (agent.status === 'down') past.ever.push({ ...agent });
      // A person sees what is unmuted, for as long as they have not acknowledged.
      if (!agent.muted && !past.acknowledged)
        for (const one of past.ever) if (one.name === agent.name) past.seen.add(sight(one));
    }
    past.next = names;

    for (const other of all) {
      const together =
        other !== incident && Math.abs(Date.parse(other.started_at) - Date.parse(incident.started_at)) <= 300_000;
      rule(4, together === incident.linked.includes(other.id), `the link from ${incident.id} to ${other.id} is wrong`);
    }
  }

  function checkMessage({ channel, reason, incident: part }, whole, agents: Map<string, Agent>, now: number) {
    const key = `${channel.id} ${part.id}`;
    const past = known.get(part.id);
    rule(5, (reason === 'opened') !== threads.has(key), `${reason} is out of order for ${key}`);
    const thread = threads.get(key) ?? { causes: new Set(), named: new Set(), audible: new Set() };
    threads.set(key, thread);
    const inScope = (agent: Agent) => takes(channel, agent, whole.owner);
    if (reason === 'resolved') {
      threads.delete(key);
      const named = [...thread.named].filter((name) => inScope(agents.get(name)));
      rule(6, !named.some((name) => namesIn(whole).includes(name)), `${key} was told resolved too soon`);
      const endings = [...past.left].filter(([name]) => inScope(agents.get(name)));
      if (part.resolution === 'recovered')
        rule(
          6,
          named.every((name) => past.left.get(name) === 'recovered'),
          `${key}: not all came back`,
        );
      else if (part.resolution === 'ended')
        rule(
          6,
          endings.some(([, how]) => how === 'ended'),
          `${key}: all came back`,
        );
      else rule(6, part.resolution === 'rule_changed' && named.length === 0, `${key} ended as ${part.resolution}`);
      return;
    }
    const own = namesIn(whole)
      .map((name) => agents.get(name))
      .filter((agent) => inScope(agent) && !agent.muted);
    assert.deepEqual(namesIn(part).sort(), own.map(({ name }) => name).sort(), `Rule 5: ${key} names others`);
    const stuck = own.filter(presses).length;
    rule(5, part.plights.gave_up === stuck, `${key} counts others`);
    const causes = past.ever.filter((agent) => inScope(agent) && past.heard.has(agent.name)).map(({ cause }) => cause);
    rule(
      5,
      part.causes.every(({ cause }) => causes.includes(cause)),
      `${key} has another’s cause`,
    );
    rule(1, !PAGES.includes(reason) || stuck > 0, `${key} was paged with nothing unmuted in trouble`);
    rule(
      7,
      reason !== 'new_cause' || part.causes.some(({ cause }) => !thread.causes.has(cause)),
      `${key} was paged twice for one cause`,
    );
    if (reason === 'opened' && channel.escalate_after_s !== null)
      assert.ok(!whole.acknowledged && now - past.openedAt >= channel.escalate_after_s, `${key} escalated too soon`);
    for (const { name } of own) thread.named.add(name);
    if (!part.acknowledged && PAGES.includes(reason)) for (const { cause } of part.causes) thread.causes.add(cause);
  }

  return (now: number, fleet: Agent[], channels: Channel[], incidents, messages) => {
    const agents = new Map(fleet.map((agent) => [agent.name, { ...agent }]));
    for (const incident of incidents.toReversed()) checkIncident(incident, agents, incidents, now);
    for (const past of known.values()) past.names = past.next;
    const wholeOf = (id: number) => incidents.find((incident) => incident.id === id);
    for (const message of messages) checkMessage(message, wholeOf(message.incident.id), agents, now);

    for (const channel of channels) {
      const isPage = (one) => one.channel === channel && PAGES.includes(one.reason) && !one.incident.acknowledged;
      for (const agent of fleet.filter((one) => presses(one) && takes(channel, one))) {
        const holding = incidents.filter((incident) => namesIn(incident).includes(agent.name));
        const isCovered = ({ id, acknowledged }) =>
          threads.get(`${channel.id} ${id}`)?.causes.has(agent.cause) ||
          (acknowledged
            ? known.get(id).seen.has(sight(agent))
            : now - known.get(id).openedAt < (channel.escalate_after_s ?? 0));
        rule(2, holding.some(isCovered), `channel ${channel.id} was not told of ${agent.name} (${agent.cause})`);
        const { muted, status } = before.get(agent.name) ?? {};
        const isPaged = messages.some((one) => isPage(one) && namesIn(one.incident).includes(agent.name));
        const hasOutlasted = muted && status === 'down' && channel.escalate_after_s === null;
        rule(1, !hasOutlasted || isPaged, `${agent.name} outlasted its mute, and channel ${channel.id} was not paged`);
      }
      for (const incident of incidents) {
        const thread = threads.get(`${channel.id} ${incident.id}`);
        if (!thread) continue;
        const isPaged = messages.some((one) => isPage(one) && one.incident.id === incident.id);
        const isOwed = known.get(incident.id).cleared && channel.workspaces === null;
        rule(3, !isOwed || isPaged, `${incident.id} lost its acknowledgement, and channel ${channel.id} was not paged`);
        const held = namesIn(incident).map((name) => agents.get(name));
        for (const { name, muted } of held) if (!muted) thread.audible.add(name);
        const goesOn = held.some((agent) => takes(channel, agent, incident.owner) && thread.audible.has(agent.name));
        rule(5, goesOn, `channel ${channel.id} was not told that its part of ${incident.id} is over`);
      }
    }
    before = agents;
  };
}
