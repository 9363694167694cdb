import type { Away, Rules } from '@/lib/agents/group-rules/rules';
import { FOR_EVER, type Range } from '@/lib/core/time';
import {
  type AgentState,
  type EndedOutage,
  type Failures,
  FLAPPING_OUTAGES,
  type Outage,
  type Part,
} from './agent-state';
import { noteCause } from './causes';
import { observedAfter } from './observed';
import type { Signal } from './signal';

// The fold knows no group. It notes where an outage held a silence or a crash, and `applyRules` takes that time out
// for the agent's group of today. So a change of group needs no signal, and reaches as far back as outages are kept.

/** Beyond these, the oldest two count as one, with the time between them. */
const MAX_PARTS = 50;

type Quiet = NonNullable<Part['quiet']>;

const toPart = ({ causes: _, resumedAt: __, parts: ___, ...failures }: Outage): Part => failures;

/** Ends the outage's latest part. The list is replaced, since `present` works on a shallow copy. */
export function noteQuiet(outage: Outage, quiet: Part['quiet']): void {
  const parts = outage.parts ?? [toPart(outage)];
  outage.parts = parts.map((part) => (part.quiet ? part : { ...part, quiet }));
}

/** For a failed signal, a crash or a reconnect, once the outage has parts. `fresh` is an outage that begins with it. */
export function noteInPart(outage: Outage, { kind, event }: Signal, fresh: Outage): void {
  if (!outage.parts) return;
  const ongoing = outage.parts.find(({ quiet }) => !quiet);
  const part = ongoing ?? toPart(fresh);
  if (kind !== 'accepted') noteCause(part, { reason: event.reason, status: event.http_status });
  if (event.event === 'reconnect') {
    part.attempts += 1;
    part.gaveUp ||= event.outcome === 'gave_up';
  }
  part.confirmed ||= ongoing ? kind !== 'crash' : kind === 'failed' && event.event === 'reconnect';
  if (ongoing) return;
  const [first, second, ...rest] = outage.parts;
  const isFull = first && second && outage.parts.length >= MAX_PARTS;
  outage.parts = [...(isFull ? [join(first, second), ...rest] : outage.parts), part];
}

function join(earlier: Failures, later: Part): Part {
  const joined = {
    ...earlier,
    confirmed: earlier.confirmed || later.confirmed,
    attempts: earlier.attempts + later.attempts,
    gaveUp: earlier.gaveUp || later.gaveUp,
    quiet: later.quiet,
  };
  noteCause(joined, later.first);
  noteCause(joined, later.last);
  return joined;
}

type Absence = Pick<Rules, 'away' | 'retireMs'>;

const isAwayIn = ({ crash }: Quiet, { away }: Absence): boolean => away === 'pool' || (away === 'laptops' && !crash);

/** When a silence or a crash leaves the agent away or retired by its group, if it lasts that long. */
const cutOf = (quiet: Quiet, rules: Absence, gaps: readonly Range[]): number | undefined =>
  isAwayIn(quiet, rules) ? quiet.from : rules.retireMs && observedAfter(gaps, quiet.lastAt, rules.retireMs);

/** The time that `applyRules` takes out of an outage. */
export function absencesOf({ parts = [], endedAt }: EndedOutage, rules: Absence, gaps: readonly Range[]): Range[] {
  return parts.flatMap(({ quiet }, index) => {
    const [from, to] = [quiet && cutOf(quiet, rules, gaps), parts[index + 1]?.startedAt ?? endedAt ?? FOR_EVER];
    return from && from < to ? { from, to } : [];
  });
}

/** What is left of an outage without the time that the agent was away or retired by its group. */
export function applyRules(outage: EndedOutage, rules: Absence, gaps: readonly Range[], now: number): EndedOutage[] {
  const { parts = [], endedAt, ending, endedBy } = outage;
  const left: EndedOutage[] = [];
  let held: Part | undefined;
  let isWhole = true;
  for (const [index, part] of parts.entries()) {
    held = held ? join(held, part) : part;
    if (!part.quiet) continue;
    if (!isAwayIn(part.quiet, rules)) held = { ...held, confirmed: true };
    const cut = cutOf(part.quiet, rules, gaps);
    if (!cut || cut > (parts[index + 1]?.startedAt ?? endedAt ?? now)) continue;
    if (held.confirmed && cut > held.startedAt) left.push({ ...held, endedAt: cut, ending: 'stopped' });
    held = undefined;
    isWhole = false;
  }
  if (isWhole) return [outage];
  if (!held?.confirmed) return left;
  const byInstance = held.instance === endedBy ? 'recovered' : 'restarted';
  return [...left, { ...held, endedAt, ending: endedBy === undefined ? ending : byInstance }];
}

/** When its latest outages began, without the time away. `latest` is the one that `state` has not yet seen end. */
export function awakeStartsOf(state: AgentState, away: Away, latest: EndedOutage | undefined): number[] {
  const earlier = state.awakeStarts?.[away] ?? state.starts.filter((start) => start !== latest?.startedAt);
  const added = latest ? applyRules(latest, { away }, [], Number.POSITIVE_INFINITY) : [];
  return [...earlier, ...added.map(({ startedAt }) => startedAt)].slice(-FLAPPING_OUTAGES);
}
