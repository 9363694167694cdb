import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { takeLock } from '@/db/locks';
import { array, type Db, rows } from '@/db/sql';
import { muteChanged } from '@/lib/alerting/incidents/apply-mutes';
import { gather } from '@/lib/alerting/incidents/gather';
import { type IncidentLock, lockIncidents } from '@/lib/alerting/incidents/lock';
import { markChanged, settle } from '@/lib/alerting/incidents/settle';
import type { Ending, IncidentKind } from '@/lib/alerting/incidents/vocabulary';
import { isOpenAlert, type RuleContext, type Watch } from './alert';
import { defects } from './defects';
import { OPERATIONS, SESSION_OPENS } from './measures';
import { needs } from './needs';
import { overload } from './overload';
import { pools } from './pools';
import { quietSenders } from './quiet-senders';
import { watchRate } from './rates';
import { readAllRules } from './thresholds';

/** Defects come before operations, whose failures they may account for. */
const WATCHES = [pools, overload, defects, needs, quietSenders, watchRate(SESSION_OPENS), watchRate(OPERATIONS)];

const openRow = z.object({ env: z.string(), kind: z.string() });
const changedRow = z.object({ incident: z.number() });

const isEnabled = ({ rulesOf }: RuleContext, env: string, kind: IncidentKind): boolean =>
  kind === 'agents' || kind === 'overload' || rulesOf(env)[kind].enabled;

/** Ends the rows of `members t` that meet a condition, and returns their `incident`. */
export const endMembers = ({ now, seq }: IncidentLock, ending: Ending, condition: SQL): SQL =>
  sql`update members t set left_at = ${now}, left_seq = ${seq}, ending = ${ending}, firing = false
    where ${condition} returning incident`;

/** Finds and follows all trouble that is not one agent's. A watch that fails holds up no other. */
export async function trackAlerts(db: Db, now: number): Promise<void> {
  const rulesOf = await readAllRules(db);
  const open = await rows(
    db,
    openRow,
    sql`select distinct env, kind from members where agent is null and left_at is null`,
  );
  // Each step reads first and takes the lock last, so that no slow query holds up a page.
  const step = (run: (context: RuleContext) => Promise<void>): Promise<void> =>
    db.transaction(async (tx) => {
      await takeLock(tx, 'alerts');
      await run({ db: tx, now, rulesOf });
    });
  const errors: unknown[] = [];
  for (const watch of WATCHES) {
    const envs = open.filter(({ kind }) => kind === watch.kind).map(({ env }) => env);
    try {
      if (envs.length > 0) await step((context) => followAlerts(context, watch, envs));
      await step((context) => raiseAlerts(context, watch));
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

async function followAlerts(context: RuleContext, { kind, follow }: Watch, envs: readonly string[]): Promise<void> {
  const { endings, update } = await follow(context);
  const off = envs.filter((env) => !isEnabled(context, env, kind));
  if (off.length > 0) endings.unshift(['rule_changed', sql`t.env = any(${array(off, 'text')})`]);
  const lock = await lockIncidents(context.db, context.now);
  const ends = endings.map(([ending, fits]) => endMembers(lock, ending, sql`${isOpenAlert(kind)} and ${fits}`));
  for (const change of update ? [update, ...ends] : ends) {
    const changed = await rows(
      lock.tx,
      changedRow,
      sql`with changed as (${change}) select distinct incident from changed`,
    );
    await markChanged(
      lock.tx,
      changed.map(({ incident }) => incident),
    );
  }
  // A pool's mute depends on which of its members are down.
  if (kind === 'agents') await muteChanged(lock, sql`m.kind = ${kind} and m.agent is null`);
  await settle(lock);
}

async function raiseAlerts(context: RuleContext, { kind, find }: Watch): Promise<void> {
  const found = (await find(context)).filter(({ env }) => isEnabled(context, env, kind));
  if (found.length === 0) return;
  const lock = await lockIncidents(context.db, context.now);
  await gather(
    lock,
    found.map(({ since, ...alert }) => ({ kind, owner: null, homes: [], down_at: since, ...alert })),
  );
  await muteChanged(lock, sql`m.kind = ${kind} and m.agent is null and m.joined_seq = ${lock.seq}`);
  await settle(lock);
}
