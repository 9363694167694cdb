import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Columns, row, rows, unnest } from '@/db/sql';
import type { State } from '@/lib/agents/liveness/states';
import { chunks, groupBy } from '@/lib/core/collections';
import { HOUR } from '@/lib/core/time';
import type { IncidentLock } from './lock';
import { logged, loggedRow } from './log';
import { type Candidate, causeKey, type NewMember, place } from './place';
import { markChanged } from './settle';
import { GATHER_FOR, INCIDENT_KINDS, type Plight } from './vocabulary';

const BATCH = 10_000;

/** A new row of `members`. */
export interface Member extends NewMember {
  subject: string;
  down_at: number;
  group_name?: string | null;
  agent?: number;
  release?: string | null;
  host?: string | null;
  labels?: string | null;
  first_reason?: string | null;
  first_http_status?: number | null;
  state?: State;
  plight?: Plight;
  last_cause?: string | null;
  title?: string;
  summary?: string;
  path?: string;
  allowed?: number;
  inhibited?: boolean;
}

const MEMBER: Columns<Member> = {
  agent: ['int', ({ agent }) => agent],
  subject: ['text', ({ subject }) => subject],
  workspace_id: ['text', ({ workspace_id }) => workspace_id],
  cause: ['text', ({ cause }) => cause],
  group_name: ['text', ({ group_name }) => group_name],
  down_at: ['bigint', ({ down_at }) => down_at],
  release: ['text', ({ release }) => release],
  host: ['text', ({ host }) => host],
  labels: ['json', ({ labels }) => labels],
  first_reason: ['text', ({ first_reason }) => first_reason],
  first_http_status: ['int', ({ first_http_status }) => first_http_status],
  state: ['text', ({ state }) => state],
  plight: ['text', ({ plight }) => plight],
  last_cause: ['text', ({ last_cause }) => last_cause],
  title: ['text', ({ title }) => title],
  summary: ['text', ({ summary }) => summary],
  path: ['text', ({ path }) => path],
  allowed: ['float8', ({ allowed }) => allowed],
  inhibited: ['boolean', ({ inhibited }) => inhibited],
};

/** What a row takes anew when its agent or alert comes back to the incident with the same cause. */
const REJOIN = sql.raw(
  'joined_seq firing back_at replaced mute muted_seq unmuted_seq left_at left_seq ending state plight last_cause title summary latest allowed inhibited'
    .split(' ')
    .map((column) => `${column} = excluded.${column}`)
    .join(', '),
);

/** Puts new trouble of any kind into incidents, and opens those that it needs. */
export async function gather(lock: IncidentLock, found: readonly Member[]): Promise<void> {
  if (found.length === 0) return;
  const { tx, now, seq } = lock;
  const newMembers = await withHomes(lock, found);
  const changed: number[] = [];
  for (const placed of place(newMembers, await readCandidates(lock, newMembers), now)) {
    const incident = placed.incident ?? (await openIncident(lock, placed.newMembers));
    changed.push(incident);
    for (const batch of chunks(placed.newMembers, BATCH)) {
      const agents = batch.flatMap(({ agent }) => agent ?? []);
      if (placed.incident !== undefined && agents.length > 0) {
        await tx.execute(
          sql`update members set replaced = true where incident = ${incident} and agent = any(${array(agents, 'int')})`,
        );
      }
      // Most columns are only for agents, or only for alerts.
      const used = Object.entries(MEMBER).filter(([, [, read]]) => batch.some((one) => (read(one) ?? null) !== null));
      const names = sql.raw(used.map(([name]) => name).join(', '));
      await tx.execute(sql`insert into members (incident, env, kind, joined_at, joined_seq, ${names})
        select i.id, i.env, i.kind, ${now}::bigint, ${seq}::bigint, item.*
        from incidents i, ${unnest('item', batch, Object.fromEntries(used))} where i.id = ${incident}
        on conflict on constraint members_key do update
        set ${REJOIN}, down_at = case when members.agent is null then excluded.down_at else members.down_at end`);
    }
  }
  await markChanged(tx, changed);
}

async function openIncident({ tx, now }: IncidentLock, newMembers: readonly Member[]): Promise<number> {
  const { env, kind, owner } = newMembers[0] ?? {};
  const began = newMembers.reduce((earliest, { down_at }) => Math.min(earliest, down_at), now);
  const insert = sql`insert into incidents (env, kind, owner, started_at, opened_at)
    values (${env}, ${kind}, ${owner}, ${began}, ${now}) returning id`;
  return (await row(tx, loggedRow, logged(insert, 'opened', now))).incident;
}

const homeRow = z.object({ subject: z.string(), incident: z.number() });

/** A defect that spreads stays with its incident, and a pool's agents go with the pool. `place` compares the rest. */
async function withHomes({ tx }: IncidentLock, found: readonly Member[]): Promise<Member[]> {
  const keyOf = ({ agent, group_name, subject }: Member): string => (agent ? (group_name ?? '') : subject);
  const kinds = array([...new Set(found.map(({ kind }) => kind))], 'text');
  const open = await rows(
    tx,
    homeRow,
    sql`select distinct subject, incident from members where agent is null and left_at is null and kind = any(${kinds})
          and subject = any(${array([...new Set(found.map(keyOf))], 'text')})`,
  );
  const homes = groupBy(open, ({ subject }) => subject);
  return found.map((one) => {
    const more = homes.get(keyOf(one))?.map(({ incident }) => incident);
    return more ? { ...one, homes: [...one.homes, ...more] } : one;
  });
}

const candidateRow = z.object({
  id: z.number(),
  env: z.string(),
  kind: z.enum(INCIDENT_KINDS),
  owner: z.string().nullable(),
  openedAt: z.number(),
  isOpen: z.boolean(),
  seen: z.array(z.object({ workspace_id: z.string(), cause: z.string() })).nullable(),
});

async function readCandidates({ tx, now }: IncidentLock, newMembers: readonly Member[]): Promise<Candidate[]> {
  const lines = [...new Map(newMembers.map((one) => [`${one.kind} ${one.env}`, one])).values()];
  const homes = [...new Set(newMembers.flatMap((one) => one.homes))];
  const causes = [...new Set(newMembers.map(({ cause }) => cause))];
  const ownMutes = sql`select id from mutes where mutes.incident = i.id and starts_at <= ${now} and ends_at > ${now}`;
  // What another mute covered at the time was in no message, so nobody saw it.
  const found = await rows(
    tx,
    candidateRow,
    sql`select id, env, kind, owner, opened_at as "openedAt", resolved_at is null as "isOpen",
          case when resolved_at is null and (acknowledged_at is not null or exists (${ownMutes})) then (
            select coalesce(json_agg(s), '[]') from (
              select distinct workspace_id, cause from members where incident = i.id and cause = any(${array(causes, 'text')})
                and (mute is null or muted_seq > acknowledged_seq or mute in (${ownMutes}))
                and (unmuted_seq > acknowledged_seq) is not true) s) end as seen
        from incidents i
        where (env, kind) in (select * from ${unnest('line', lines, { env: ['text', ({ env }) => env], kind: ['text', ({ kind }) => kind] })})
          and (id = any(${array(homes, 'int')})
            or opened_at >= ${now}::bigint - case when kind = 'agents' then ${GATHER_FOR}::int else ${HOUR}::int end)
        order by id desc`,
  );
  return found.map(({ seen, ...incident }) => ({ ...incident, seen: seen && new Set(seen.map(causeKey)) }));
}
