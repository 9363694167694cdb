import { and, desc, eq } from 'drizzle-orm';
import { deliveries } from '@/db/schema/notifications';
import { type Db, only } from '@/db/sql';
import { describePart } from '@/lib/alerting/incidents/describe-part';
import { isUnmuted, type MemberCount, sizeOf } from '@/lib/alerting/incidents/member-counts';
import type { IncidentRow, Part } from '@/lib/alerting/incidents/part';
import { readFactors } from '@/lib/alerting/incidents/read-factors';
import { readSurroundings, toIncident } from '@/lib/alerting/incidents/read-incidents';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { iso } from '@/lib/core/time';
import type { Message } from './channels/kind';
import type { Decision, NotificationState } from './decide';
import type { Limits } from './hears';

type PartReader = (
  channel: Limits & { id: number },
  decision: Decision,
  state: NotificationState | null,
) => Promise<Message['incident']>;

/** An incident as it was last sent to a channel, ended because Rollcall's settings changed. */
export function endedBySettings(message: string, why: string, now: number): Message['incident'] {
  const { incident }: Message = JSON.parse(message);
  const summary = `${why} The incident may still be open.`;
  return {
    ...incident,
    status: 'resolved',
    resolved_at: iso(now),
    resolution: 'rule_changed',
    closed_by: null,
    summary,
  };
}

/** Describes an incident as one channel's message has it. Channels with the same part share the reading. */
export function partReader(tx: Db, row: IncidentRow, all: readonly MemberCount[], now: number): PartReader {
  const known = new Map<string, Incident>();

  async function read(part: Part, { part: memberCounts, resolution }: Decision): Promise<Incident> {
    const isWhole = part.workspaces === null && memberCounts.length === all.length && sizeOf(all) === row.size;
    const own: IncidentRow = {
      ...row,
      resolution,
      resolvedAt: resolution ? (row.resolvedAt ?? now) : null,
      closedBy: resolution === 'closed' ? row.closedBy : null,
      muted: !memberCounts.some(isUnmuted),
    };
    if (row.kind === 'agents' && !isWhole) {
      const { factors, population } = await readFactors(tx, row, part, now);
      Object.assign(own, { factors: JSON.stringify(factors), population });
    }
    const around = await readSurroundings(tx, [row.id], part);
    return toIncident(own, await describePart(tx, own, memberCounts, part, now), around(row.id));
  }

  return async (channel, decision, state) => {
    if (decision.part.length === 0) {
      const latest = await tx
        .select({ message: deliveries.message })
        .from(deliveries)
        .where(and(eq(deliveries.channel, channel.id), eq(deliveries.incident, row.id)))
        .orderBy(desc(deliveries.id))
        .limit(1);
      return endedBySettings(only(latest).message, 'This channel’s limits were changed.', now);
    }
    const mutedAfter = decision.part.every(isUnmuted) ? Number.MAX_SAFE_INTEGER : (state?.openedSeq ?? 0);
    const part = { workspaces: channel.workspaces, mutedAfter };
    const key = JSON.stringify([part, decision.resolution]);
    const incident = known.get(key) ?? (await read(part, decision));
    known.set(key, incident);
    return incident;
  };
}
