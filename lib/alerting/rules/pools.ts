import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, rows, unnest } from '@/db/sql';
import { readGroups, type StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { agentsAt } from '@/lib/agents/liveness/agent-view';
import { countMembers } from '@/lib/agents/liveness/count-members';
import { findShortPools } from '@/lib/agents/liveness/pools';
import { countByState } from '@/lib/agents/liveness/states';
import { RECOVERED_AFTER, SHORT } from '@/lib/alerting/incidents/vocabulary';
import { formatCount } from '@/lib/core/text/count';
import { SECOND } from '@/lib/core/time';
import { type Alert, isOpenAlert, pathTo, type Watch } from './alert';

const IS_OPEN = isOpenAlert('agents');
const IS_HELD = sql`(env, name) in (select env, subject from members t where ${IS_OPEN})`;
const ITS_POOL = sql`select from groups g where (g.env, g.name, g.kind) = (t.env, t.subject, 'pool')`;

const summarise = ({ definition }: StoredGroup, online: number): string =>
  `Online: ${formatCount(online)}. The pool needs ${formatCount(definition.min_online ?? 0)}.`;

const homeRow = z.object({ incident: z.number() });

/** A short pool has a row for each workspace that it concerns. No member need be to blame. */
export const pools: Watch = {
  kind: 'agents',
  async find({ db, now }) {
    const found: Alert[] = [];
    for (const pool of await findShortPools(db, await agentsAt(db, now), sql`not ${IS_HELD}`, now)) {
      const { id, env, name, definition, online, workspaces } = pool;
      const homes = await rows(
        db,
        homeRow,
        sql`select distinct incident from members
            where left_at is null and agent in (select id from agents where group_id = ${id})`,
      );
      const alert = {
        env,
        subject: name,
        group_name: name,
        owner: definition.owner,
        cause: SHORT,
        allowed: definition.min_online ?? 0,
        since: now - definition.grace_s * SECOND,
        homes: homes.map(({ incident }) => incident),
        title: `The pool ${name} has too few agents online`,
        summary: summarise(pool, online),
        path: pathTo('/', { group: name }),
      };
      for (const workspace_id of workspaces.length > 0 ? workspaces : ['']) found.push({ ...alert, workspace_id });
    }
    return found;
  },
  async follow({ db, now }) {
    const held = await readGroups(db, sql`kind = 'pool' and ${IS_HELD}`);
    const ids = array(
      held.map(({ id }) => id),
      'int',
    );
    const counted = await countMembers(db, await agentsAt(db, now), sql`group_id = any(${ids})`);
    const online = ({ id }: StoredGroup): number => countByState(counted.get(id) ?? []).online;
    const levels = unnest('p', held, {
      env: ['text', ({ env }) => env],
      name: ['text', ({ name }) => name],
      summary: ['text', (pool) => summarise(pool, online(pool))],
      online: ['int', online],
      short: ['boolean', (pool) => online(pool) < (pool.definition.min_online ?? 0)],
    });
    const owner = sql`(select owner from incidents where id = t.incident)`;
    return {
      update: sql`update members t set summary = p.summary, firing = p.short,
          back_at = case when not p.short then coalesce(back_at, ${now}) end
        from ${levels} where ${IS_OPEN} and (t.env, t.subject) = (p.env, p.name)
          and (t.summary, t.firing) <> (p.summary, p.short) returning incident`,
      endings: [
        ['rule_changed', sql`not exists (${ITS_POOL})`],
        ['moved', sql`t.firing and exists (${ITS_POOL} and g.owner is distinct from ${owner})`],
        [
          'rule_changed',
          sql`t.back_at <= ${now - RECOVERED_AFTER} and exists (select from ${levels}
          where (p.env, p.name) = (t.env, t.subject) and p.online < t.allowed)`,
        ],
        ['recovered', sql`t.back_at <= ${now - RECOVERED_AFTER}`],
      ],
    };
  },
};
