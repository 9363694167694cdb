import type { Rules } from '@/lib/agents/group-rules/rules';
import { cutoffOf, dueTimeOf, periodAt, type Schedule } from '@/lib/agents/group-rules/schedule';
import { OVERDUE_INTERVALS } from '@/lib/agents/liveness/agent-state';
import { runStartOf } from '@/lib/agents/liveness/instances';
import { observedAfter, unobservedWithin } from '@/lib/agents/liveness/observed';
import { FOR_EVER, type Range } from '@/lib/core/time';
import type { History } from './history';
import { absencesIn } from './spans-of';
import type { Span } from './vocabulary';

/** Gives the first due time after a time, or nothing once enough have been worked out for one go. */
export type NextDue = (schedule: Schedule, time: number) => number | undefined;

export interface Runs {
  spans: Span[];
  /** The first due time that is not settled, and when to look at it again. */
  unsettled: { from: number; at: number };
  /** Due times of the past are left for the next go. */
  isCut: boolean;
}

/** From the start of each run under way, to when it will have fallen silent or outlasted its limit. */
function runsUnderWay({ present: { agentState }, gaps }: History, maxRunMs: number): Range[] {
  const { instances, intervalMs } = agentState;
  return instances
    .filter(({ stoppedAt }) => stoppedAt === undefined)
    .map((instance) => {
      const from = runStartOf(agentState, instance);
      const overdueAt = observedAfter(gaps, instance.lastAt, OVERDUE_INTERVALS * intervalMs);
      return { from, to: Math.min(overdueAt, from + maxRunMs) + 1 };
    });
}

/**
 * A span for each due time that is settled. Its run was in time if it began within the grace and stopped within
 * `max_run_s`. One that was not is left out if Rollcall may have missed it.
 */
export function runsOf(
  history: History,
  schedule: NonNullable<Rules['schedule']>,
  nextDue: NextDue,
  now: number,
): Runs {
  const { graceMs, maxRunMs = FOR_EVER } = schedule;
  const { gaps, present, raw } = history;
  const { firstAt, through } = present.agentState;
  const spans: Span[] = [];
  if (firstAt === undefined) return { spans, unsettled: { from: 0, at: FOR_EVER }, isCut: false };

  const failedStops = new Set(raw.flatMap(({ kind, from }) => (kind === 'failed_stop' ? from : [])));
  const stopped = raw
    .filter(({ kind, from, to }) => kind === 'run' && to - from <= maxRunMs && !failedStops.has(to))
    .map(({ from }) => from)
    .sort((a, b) => b - a);
  const underWay = runsUnderWay(history, maxRunMs).filter(({ to }) => to > now);
  const absences = absencesIn(history).filter(({ from, to }) => from < to);
  const firstDue = dueTimeOf(schedule, firstAt);
  const unsettled = { from: FOR_EVER, at: FOR_EVER };
  const lookAgain = (due: number, at: number): void => {
    Object.assign(unsettled, { from: Math.min(unsettled.from, due), at: Math.min(unsettled.at, at) });
  };

  let period = periodAt(schedule, Math.max(history.from, firstDue) - 1);
  for (let due = period.next; due < FOR_EVER; due = period.next) {
    const opens = cutoffOf(period);
    // A job that stays retired has no more due runs, until a signal marks it.
    if (due > through && absences.some(({ from, to }) => from <= opens && to === FOR_EVER)) break;
    const next = due > now ? FOR_EVER : nextDue(schedule, due);
    if (next === undefined || due > now) {
      lookAgain(due, Math.max(due, now));
      return { spans, unsettled, isCut: next === undefined };
    }
    period = { due, next };
    const closes = Math.min(observedAfter(gaps, due, graceMs) + 1, cutoffOf(period));
    while ((stopped.at(-1) ?? FOR_EVER) < opens) stopped.pop();
    const waits = underWay.filter(({ from }) => from >= opens && from < closes).map(({ to }) => to);
    if ((stopped.at(-1) ?? FOR_EVER) < closes) spans.push({ from: due, to: due, kind: 'run' });
    else if (closes > now || waits.length > 0) lookAgain(due, Math.max(closes, ...waits));
    else {
      const isAbsent = absences.some(({ from, to }) => from < closes && to > due);
      const wasUnobserved = unobservedWithin(gaps, due, due + 1) > 0;
      // A first run that was started by hand, between due times, missed nothing.
      if (!isAbsent && !wasUnobserved && firstAt < closes) spans.push({ from: due, to: due, kind: 'missed_run' });
    }
  }
  return { spans, unsettled: { ...unsettled, from: Math.min(unsettled.from, period.next) }, isCut: false };
}
