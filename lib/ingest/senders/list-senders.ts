import { and, eq, gte, inArray } from 'drizzle-orm';
import { z } from 'zod';
import { senderHours, senderRejections, senders } from '@/db/schema/senders';
import type { Db } from '@/db/sql';
import { pageOf } from '@/lib/core/api/page-of';
import { paging } from '@/lib/core/api/queries';
import { groupBy, sum } from '@/lib/core/collections';
import { floorTo, HOUR, iso } from '@/lib/core/time';
import type { Volume } from './counts';
import { type JudgedSender, judgeSenders } from './judge-senders';
import { readLateAgents } from './read-late-agents';
import { byKind, readSenderReasons, type SenderReason } from './read-reasons';
import { REVOKED, WARNING } from './reasons';
import { SENDER_STATES, type Sender, type SenderList, type SenderState } from './replies';
import { WANTED_FIELDS } from './wanted-fields';

const HOURS = 24;

/** `codes` are those of its recent reasons. Sending and idle share a place, so that a row does not move at each pause. */
function rankOf(state: SenderState, codes: string[], isLate: boolean): number {
  if (state === 'quiet' || codes.includes(REVOKED)) return 0;
  if (state === 'dismissed' || state === 'revoked') return 4;
  if (isLate || codes.some((code) => code !== WARNING)) return 1;
  return codes.length > 0 ? 2 : 3;
}

export const sendersQuery = z.object({
  state: z.enum(SENDER_STATES).optional(),
  ...paging,
});

type Hour = typeof senderHours.$inferSelect;

const total = (hours: Hour[], name: string): number => sum(hours, ({ counts }) => counts[name] ?? 0);

const volumeOf = (hours: Hour[]): Volume => ({
  accepted: total(hours, 'accepted'),
  duplicates: total(hours, 'duplicates'),
  ignored: total(hours, 'ignored'),
  rejected: total(hours, 'rejected'),
  refused: total(hours, 'refused'),
  truncated: total(hours, 'truncated'),
});

/** Of the latest hour that has any, so that yesterday's backlog does not pass for today's delay. */
function lagOf(hours: Hour[]): Sender['lag'] {
  const hour = hours.findLast(({ counts }) => counts.timed);
  if (!hour) return null;
  return { mean_ms: Math.round(total([hour], 'lag_ms') / total([hour], 'timed')), max_ms: hour.maxLagMs };
}

function describe(
  sender: JudgedSender,
  from: number,
  hours: Hour[] = [],
  reasons: SenderReason[] = [],
): Omit<Sender, 'late_reports'> {
  const { id, service, overflow, endpoint, state } = sender;
  return {
    id,
    key_id: sender.keyId,
    key_name: sender.keyName,
    service,
    overflow,
    door: endpoint,
    state,
    first_heard_at: iso(sender.firstHeardAt),
    last_heard_at: iso(sender.lastHeardAt),
    usual_pause_ms: sender.usualPauseMs,
    volume: volumeOf(hours),
    hours: Array.from({ length: HOURS }, (_, n) => from + n * HOUR).map((start) => ({
      start: iso(start),
      ...volumeOf(hours.filter((hour) => hour.start === start)),
    })),
    lag: lagOf(hours),
    ...byKind(reasons.map(({ sender, ...reason }) => reason)),
    revoked_key_used_at:
      reasons.find(({ code, last_at }) => code === REVOKED && Date.parse(last_at) >= from)?.last_at ?? null,
    missing_fields: WANTED_FIELDS.flatMap(({ field, among, cost }) => {
      const missing = total(hours, `missing:${field}`);
      return missing > 0 ? [{ field, missing, of: total(hours, `wanted:${field}`), among, cost }] : [];
    }),
  };
}

/** Those with problems first. Figures cover this hour and the 23 before it. */
export async function listSenders(
  db: Db,
  env: string,
  { state, limit, cursor }: z.infer<typeof sendersQuery>,
  now: number,
): Promise<SenderList> {
  const from = floorTo(now, HOUR) - (HOURS - 1) * HOUR;
  const matching = (await judgeSenders(db, env, now)).filter((sender) => !state || sender.state === state);
  const recent = await db
    .selectDistinct({ sender: senderRejections.sender, code: senderRejections.code })
    .from(senderRejections)
    .innerJoin(senders, eq(senders.id, senderRejections.sender))
    .where(and(eq(senders.env, env), gte(senderRejections.lastAt, from)));
  const codesOf = groupBy(recent, ({ sender }) => sender);
  const late = await readLateAgents(db, env, now);
  const rank = ({ id, state }: JudgedSender): number =>
    rankOf(state, codesOf.get(id)?.map(({ code }) => code) ?? [], late.has(id));
  matching.sort((a, b) => rank(a) - rank(b));
  const { page, next_cursor } = pageOf(matching, { limit, cursor }, ({ id }) => id);

  const ids = page.map(({ id }) => id);
  const hours = await db
    .select()
    .from(senderHours)
    .where(and(inArray(senderHours.sender, ids), gte(senderHours.start, from)))
    .orderBy(senderHours.start);
  const hoursOf = groupBy(hours, ({ sender }) => sender);
  const reasonsOf = groupBy(await readSenderReasons(db, ids), ({ sender }) => sender);
  return {
    as_of: iso(now),
    total: matching.length,
    senders: page.map((sender) => ({
      ...describe(sender, from, hoursOf.get(sender.id), reasonsOf.get(sender.id)),
      late_reports: late.get(sender.id) ?? null,
    })),
    next_cursor,
  };
}
