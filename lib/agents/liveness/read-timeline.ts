import type { Db } from '@/db/sql';
import { readCursor } from '@/lib/core/api/cursor';
import { iso, type Range } from '@/lib/core/time';
import { outcomeOf } from '@/lib/events/event';
import type { AgentName } from './agent-record';
import { DEFAULT_INTERVAL_MS, OVERDUE_INTERVALS } from './agent-state';
import { withoutIds } from './causes';
import { readObserved } from './observe';
import { unobservedWithin } from './observed';
import { findAgent } from './read-agent';
import type { Timeline, TimelineEntry } from './replies';
import { compareSignals, isExit, type Signal } from './signal';
import { readSignal, readSignalsBefore } from './stored-signals';

/** A day of heartbeats at the usual interval. */
const SIGNALS_A_PAGE = 3000;
const ENTRIES_A_PAGE = 100;

export async function readTimeline(
  db: Db,
  name: AgentName,
  cursor: string | undefined,
  now: number,
): Promise<Timeline> {
  const [before = Number.MAX_SAFE_INTEGER] = readCursor(cursor, 1) ?? [];
  const { id } = await findAgent(db, name, now);
  const found = await readSignalsBefore(db, id, before, SIGNALS_A_PAGE);
  const signals = found.map((row) => readSignal(row, name)).sort(compareSignals);
  const { gaps } = await readObserved(db, signals[0]?.time ?? now, now);
  const all = collapse(signals, gaps).reverse();
  // A page ends where no entry reaches across, so that one time can be its cursor. Only neighbours overlap.
  const end = all.findIndex((entry, index) => index >= ENTRIES_A_PAGE && entry.to < (all[index - 1]?.from ?? ''));
  const entries = end < 0 ? all : all.slice(0, end);
  const oldest = entries.at(-1);
  const hasMore = end >= 0 || found.length >= SIGNALS_A_PAGE;
  return { entries, next_cursor: oldest && hasMore ? String(Date.parse(oldest.from)) : null };
}

/**
 * Folds repeats into one entry, oldest first. Failed heartbeats and failed reconnects take turns in an outage,
 * so a failure also joins the entry before the last.
 */
function collapse(signals: readonly Signal[], gaps: readonly Range[]): TimelineEntry[] {
  const entries: TimelineEntry[] = [];
  let open = new Map<string, TimelineEntry>();
  let intervalMs = signals.find(({ event }) => event.interval_ms)?.event.interval_ms ?? DEFAULT_INTERVAL_MS;
  let previous: Signal | undefined;

  for (const signal of signals) {
    const { event, time } = signal;
    const quiet = previous && !isExit(previous.kind) ? time - previous.time : 0;
    const patience = OVERDUE_INTERVALS * intervalMs;
    const unobserved = quiet > patience ? unobservedWithin(gaps, time - quiet, time) : 0;
    const likeness = {
      event: event.event,
      outcome: outcomeOf(event) as TimelineEntry['outcome'],
      reason: event.reason ?? null,
      http_status: event.http_status ?? null,
      exit_code: signal.kind === 'crash' ? Number(event.exit_code) : null,
      instance_id: event.instance_id ?? null,
      release: event.release ?? null,
    };
    const general = likeness.reason && withoutIds(likeness.reason);
    const key = JSON.stringify({ ...likeness, reason: general });
    if (quiet > patience || signal.kind !== previous?.kind || (!open.has(key) && open.size >= 2)) open = new Map();

    const entry = open.get(key);
    if (entry) {
      const reason = entry.reason === likeness.reason ? entry.reason : general;
      Object.assign(entry, { to: iso(time), count: entry.count + 1, reason });
    } else {
      const fresh = {
        from: iso(time),
        to: iso(time),
        count: 1,
        ...likeness,
        silence_before_ms: quiet - unobserved > patience ? quiet - unobserved : null,
        unobserved_before_ms: unobserved || null,
      };
      entries.push(fresh);
      open.set(key, fresh);
    }
    intervalMs = event.interval_ms ?? intervalMs;
    previous = signal;
  }
  return entries;
}
