import type { Cause, EndedOutage, Part } from '@/lib/agents/liveness/agent-state';
import { statusOf, withoutIds } from '@/lib/agents/liveness/causes';
import { observedAfter } from '@/lib/agents/liveness/observed';
import { absencesOf, applyRules } from '@/lib/agents/liveness/outage-parts';
import type { RawSpan } from '@/lib/agents/liveness/raw-spans';
import { isCode } from '@/lib/core/text/code';
import { FOR_EVER, type Range } from '@/lib/core/time';
import type { History } from './history';
import type { Span } from './vocabulary';

/** Time with no kind is not expected. */
type Stretch = Range & Partial<Span>;

/** A reason that is no plain code may quote anything, and may differ each time. */
function causeOf(first: Cause, opening: Part | undefined): string {
  const { reason } = first;
  const status = statusOf(first);
  if (status !== undefined) return String(status);
  if (reason) return isCode(reason) && withoutIds(reason) === reason ? reason : 'other';
  if (!opening?.quiet || opening.confirmed) return 'reconnecting';
  return opening.quiet.crash ? 'failed' : 'silent';
}

/** The stored ones of a kind, and the one under way. */
function rawOf({ raw, present }: History, kind: RawSpan['kind']): RawSpan[] {
  const { last, pause, release } = present.agentState;
  const { retiredAt, refused, overdue } = present;
  const current: Partial<Record<RawSpan['kind'], Omit<RawSpan, 'kind'> | undefined>> = {
    stopped: last?.stop && { from: last.at, to: FOR_EVER, release },
    retired: retiredAt === undefined ? undefined : { from: retiredAt, to: FOR_EVER },
    paused: pause && { ...pause, to: FOR_EVER },
    refused: refused[0] && { from: refused[0].from, to: overdue ? refused[0].to : FOR_EVER },
  };
  const open = current[kind];
  return [...raw.filter((span) => span.kind === kind), ...(open ? [{ ...open, kind }] : [])];
}

const outagesOf = ({ outages, present }: History): EndedOutage[] =>
  present.outage ? [...outages, present.outage] : outages;

/** When it was retired, by a person or by its group, or was away. */
export function absencesIn(history: History): Range[] {
  const { rules, gaps } = history;
  const { retireMs } = rules;
  const afterStops = retireMs
    ? rawOf(history, 'stopped').map(({ from, to }) => ({ from: observedAfter(gaps, from, retireMs), to }))
    : [];
  const inOutages = outagesOf(history).flatMap((outage) => absencesOf(outage, rules, gaps));
  return [...rawOf(history, 'retired'), ...afterStops, ...inOutages].map(({ from, to }) => ({ from, to }));
}

/** The agent's expected time, as it will be if it sends nothing more and does not become overdue. */
export function spansOf(history: History): Span[] {
  const { rules, gaps, expected } = history;
  const firstAt = history.present.agentState.firstAt ?? FOR_EVER;
  const stops = rawOf(history, 'stopped').map(({ from, to, release }) => ({ from, to, release }));
  const unheard = expected?.listedAt === undefined ? [] : [{ from: expected.listedAt, to: firstAt }];
  const missing = expected
    ? [...unheard, ...stops].map(
        (span): Span => ({
          ...span,
          from: observedAfter(gaps, span.from, expected.graceMs),
          kind: 'missing',
          cause: 'missing',
        }),
      )
    : [];
  const outages = outagesOf(history).flatMap((outage) =>
    applyRules(outage, rules, gaps, FOR_EVER).map(({ startedAt, endedAt, first, release }): Span => {
      const cause = causeOf(
        first,
        outage.parts?.find((part) => part.startedAt === startedAt),
      );
      return { from: startedAt, to: endedAt ?? FOR_EVER, kind: 'outage', cause, release };
    }),
  );
  const stalls = rawOf(history, 'paused')
    .filter(({ longestMs }) => (longestMs ?? 0) >= rules.stallMs)
    .map(({ from, to, progressAt, release }): Span => {
      return {
        from: Math.max(from, (progressAt ?? 0) + rules.stallMs),
        to,
        kind: 'stalled',
        cause: 'stalled',
        release,
      };
    });
  const refused = rawOf(history, 'refused').map(({ from, to }): Span => ({ from, to, kind: 'unknown' }));
  const online: Span = { from: firstAt, to: FOR_EVER, kind: 'online' };
  return overlay([absencesIn(history), missing, stops, refused, outages, stalls, [online]], history.from);
}

/** Gives each moment from `start` on to the first layer that covers it. */
function overlay(layers: readonly Stretch[][], start: number): Span[] {
  // Latest first, so that what is over can be popped.
  const stacks = layers.map((layer) => layer.filter(({ from, to }) => from < to).sort((a, b) => b.from - a.from));
  const times = new Set(stacks.flat().flatMap(({ from, to }) => [Math.max(from, start), Math.max(to, start)]));
  const spans: Span[] = [];
  let previous: Stretch | undefined;
  const edges = [...times].sort((a, b) => a - b);
  for (const [index, from] of edges.entries()) {
    const to = edges[index + 1];
    for (const stack of stacks) while ((stack.at(-1)?.to ?? Number.POSITIVE_INFINITY) <= from) stack.pop();
    const top = stacks.map((stack) => stack.at(-1)).find((stretch) => stretch && stretch.from <= from);
    const last = spans.at(-1);
    // Two outages stay two, even where one ends as the next begins.
    const goesOn =
      top === previous ||
      (top?.kind !== 'outage' && top?.kind === previous?.kind && top?.release === previous?.release);
    previous = top;
    if (!top?.kind || to === undefined) continue;
    if (last && goesOn) last.to = to;
    else spans.push({ from, to, kind: top.kind, cause: top.cause, release: top.release });
  }
  return spans;
}
