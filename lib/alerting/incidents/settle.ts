import { eq, lte, sql } from 'drizzle-orm';
import { incidents } from '@/db/schema/incidents';
import { mutes } from '@/db/schema/mutes';
import { array, type Db } from '@/db/sql';
import { SECOND } from '@/lib/core/time';
import { describePart } from './describe-part';
import { judgeIncident } from './judge-incident';
import type { IncidentLock } from './lock';
import { logEntry } from './log';
import { type MemberCount, readMemberCounts, sizeOf } from './member-counts';
import { type IncidentRow, WHOLE } from './part';
import { readFactors } from './read-factors';
import { GATHER_FOR } from './vocabulary';

const MOST_AT_ONCE = 100;
/** Settling reads every member, and finding factors every agent. So for this many, each waits a second longer. */
const MEMBERS_A_SECOND = 33_000;
const AGENTS_A_SECOND = 5000;
const FACTORS_EVERY = 10 * SECOND;
const LARGE = 256;

/** For incidents whose members have changed. */
export async function markChanged(tx: Db, ids: readonly number[]): Promise<void> {
  if (ids.length === 0) return;
  await tx.execute(sql`update incidents set settle_at = least(settle_at,
      case when size < ${MEMBERS_A_SECOND} then 0 else coalesce(settled_at, 0) + size::bigint * ${SECOND} / ${MEMBERS_A_SECOND} end)
    where id = any(${array(ids, 'int')})`);
}

/** Judges the incidents that have changed, and stores what lists show of them. */
export async function settle(lock: IncidentLock): Promise<void> {
  const due = await lock.tx
    .select()
    .from(incidents)
    .where(lte(incidents.settleAt, lock.now))
    .orderBy(sql`resolved_at desc nulls first, settled_at nulls first, id`)
    .limit(MOST_AT_ONCE);
  for (const incident of due) await settleOne(lock, incident);
}

/** The healthy part of the fleet may still be reporting in, so a young incident is compared anew as it gathers. */
function nextFactorsAt({ kind, openedAt, factorsAt, population, resolvedAt }: IncidentRow): number | null {
  if (kind !== 'agents' || resolvedAt !== null) return null;
  if (factorsAt === null) return 0;
  if (factorsAt >= openedAt + GATHER_FOR) return null;
  const wait = factorsAt - openedAt < FACTORS_EVERY ? SECOND : FACTORS_EVERY;
  return factorsAt + Math.max(wait, Math.floor(population / AGENTS_A_SECOND) * SECOND);
}

async function refreshFactors(
  { tx, now }: IncidentLock,
  stored: IncidentRow,
  memberCounts: MemberCount[],
): Promise<Partial<IncidentRow>> {
  if (stored.kind !== 'agents' || stored.resolvedAt !== null) return {};
  const agents = sizeOf(memberCounts.filter(({ state }) => state));
  // One that was gathering when Rollcall went down keeps the comparison that it had.
  const isPast = stored.population > 0 && now > stored.openedAt + GATHER_FOR + 3 * FACTORS_EVERY;
  if (agents === 0 || isPast) return { factorsAt: now };
  const hasGrown = stored.population === 0 || (agents !== stored.size && stored.population < AGENTS_A_SECOND);
  if (!hasGrown && (nextFactorsAt(stored) ?? Number.POSITIVE_INFINITY) > now) return {};
  const { factors, population } = await readFactors(tx, stored, WHOLE, now);
  return { factors: JSON.stringify(factors), population, factorsAt: now };
}

const analysed = new WeakSet<IncidentLock>();

/** The table fills within seconds, long before autovacuum looks. Planned as if still empty, its joins take minutes. */
async function analyseOnce(lock: IncidentLock): Promise<void> {
  if (analysed.has(lock)) return;
  analysed.add(lock);
  await lock.tx.execute(sql`analyze (skip_locked) members, agent_checks`);
}

export async function settleOne(lock: IncidentLock, stored: IncidentRow): Promise<void> {
  const { tx, now } = lock;
  const { id, acknowledgedSize: size, acknowledgedSeq } = stored;
  const memberCounts = await readMemberCounts(tx, id);
  if (sizeOf(memberCounts) >= Math.max(LARGE, 2 * stored.size) && stored.resolvedAt === null) await analyseOnce(lock);

  const incident = { ...stored, settledAt: now, ...(await refreshFactors(lock, stored, memberCounts)) };
  if (stored.resolvedAt === null) {
    const acknowledged = size === null ? null : { size, seq: acknowledgedSeq ?? 0 };
    const { resolution, pagesAgain, mute } = judgeIncident(memberCounts, acknowledged);
    if (resolution) {
      Object.assign(incident, { resolvedAt: now, resolution });
      await tx.execute(logEntry(id, 'resolved', now, stored.closedBy));
    } else {
      incident.muted = mute !== null;
      await logMute(lock, stored, mute, pagesAgain === 'unmuted');
    }
    if (pagesAgain === 'doubled') {
      incident.round += 1;
      await tx.execute(logEntry(id, 'doubled', now));
    }
    if (pagesAgain) {
      Object.assign(incident, {
        acknowledgedAt: null,
        acknowledgedBy: null,
        acknowledgedSize: null,
        acknowledgedSeq: null,
      });
    }
    incident.planAt = 0;
  }
  const { figures, ...words } = await describePart(tx, incident, memberCounts, WHOLE);
  const { id: _, ...changed } = {
    ...incident,
    ...words,
    figures: JSON.stringify(figures),
    settleAt: nextFactorsAt(incident),
  };
  await tx.update(incidents).set(changed).where(eq(incidents.id, id));
}

async function logMute(
  { tx, now }: IncidentLock,
  was: IncidentRow,
  mute: number | null,
  pagesAgain: boolean,
): Promise<void> {
  if (mute !== null && !was.muted) {
    const [found] = await tx.select().from(mutes).where(eq(mutes.id, mute));
    await tx.execute(logEntry(was.id, 'muted', now, found?.author, found?.note || null));
  } else if (mute === null && (was.muted || pagesAgain)) {
    const text = pagesAgain ? 'The trouble outlasted a mute, so it must be acknowledged again.' : null;
    await tx.execute(logEntry(was.id, 'unmuted', now, null, text));
  }
}
