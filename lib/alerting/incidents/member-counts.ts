import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { array, type Db, rows } from '@/db/sql';
import { STATES } from '@/lib/agents/liveness/states';
import { groupBy, sum } from '@/lib/core/collections';
import { ENDINGS, PLIGHTS, RESOLUTIONS, type Resolution } from './vocabulary';

const memberCountRow = z.object({
  /** Null unless it was asked for. */
  workspace_id: z.string().nullable(),
  cause: z.string(),
  /** These three are null for alerts. */
  state: z.enum(STATES).nullable(),
  plight: z.enum(PLIGHTS).nullable(),
  last_cause: z.string().nullable(),
  firing: z.boolean(),
  replaced: z.boolean(),
  inhibited: z.boolean(),
  mute: z.number().nullable(),
  muted_seq: z.number().nullable(),
  ending: z.enum(ENDINGS).nullable(),
  count: z.number(),
  /** The earliest of these, and the latest of the rest. */
  down_at: z.number(),
  joined_at: z.number(),
  back_at: z.number().nullable(),
  joined_seq: z.number(),
  unmuted_seq: z.number(),
  left_seq: z.number(),
});

/** Members of one incident that no rule tells apart. However many they are, the rules see a few of these. */
export type MemberCount = z.infer<typeof memberCountRow>;

/** `workspaces` are the ones to keep apart. */
export function readMemberCounts(db: Db, incident: number, workspaces: readonly string[] = []): Promise<MemberCount[]> {
  return rows(
    db,
    memberCountRow,
    sql`select case when workspace_id = any(${array(workspaces, 'text')}) then workspace_id end as workspace_id,
          cause, state, plight, last_cause, firing, replaced, inhibited, mute, muted_seq, ending,
          count(*), min(down_at) as down_at, min(joined_at) as joined_at, max(back_at) as back_at, max(joined_seq) as joined_seq,
          coalesce(max(unmuted_seq), 0) as unmuted_seq, coalesce(max(left_seq), 0) as left_seq
        from members where incident = ${incident} group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11`,
  );
}

export const isOpen = ({ ending }: MemberCount): boolean => ending === null;
export const isUnmuted = ({ mute }: MemberCount): boolean => mute === null;

/** An agent counts once, whatever causes it had. */
export const sizeOf = (memberCounts: readonly MemberCount[]): number =>
  sum(memberCounts, ({ replaced, count }) => (replaced ? 0 : count));

/** `sizeOf` the unmuted, for a statement about `incidents`. */
export const UNMUTED_SIZE: SQL = sql`(select count(*) from members where incident = incidents.id and mute is null and not replaced)`;

export const earliest = (times: readonly number[]): number =>
  times.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);

/** Earliest first. */
export function causesOf(memberCounts: readonly MemberCount[]): { cause: string; count: number; first_at: number }[] {
  return [...groupBy(memberCounts, ({ cause }) => cause)]
    .map(([cause, alike]) => ({
      cause,
      count: sum(alike, ({ count }) => count),
      first_at: earliest(alike.map(({ down_at }) => down_at)),
    }))
    .sort((a, b) => a.first_at - b.first_at || (a.cause < b.cause ? -1 : 1));
}

/** For members that have all left. */
export function resolutionOf(memberCounts: readonly MemberCount[]): Resolution {
  const endings = memberCounts
    .filter(({ replaced }) => !replaced)
    .map(({ ending }) => (ending === 'moved' ? 'ended' : ending));
  return RESOLUTIONS.find((resolution) => endings.includes(resolution)) ?? 'recovered';
}
