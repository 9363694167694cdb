import { createHash } from 'node:crypto';
import { nameCause, statusOf, withoutIds } from '@/lib/agents/liveness/causes';
import { STATE_TRAITS, type State } from '@/lib/agents/liveness/states';
import type { Flag } from '@/lib/agents/liveness/vocabulary';
import { SECOND } from '@/lib/core/time';
import { type Ending, PAGING_FLAGS, PLIGHTS, type Plight, RECOVERED_AFTER } from './vocabulary';

const OTHER = 'other';
/** A plain heartbeat asks for no check, so an agent that is late with one is looked at again this soon. */
const NEXT_BEAT = 5 * SECOND;

/** An agent as its open rows in `members` have it. They all agree. */
export interface MemberState {
  state: State;
  plight: Plight;
  firing: boolean;
  back_at: number | null;
  last_cause: string | null;
}

type Held = MemberState & { joined_at: number };

export interface AgentFacts {
  /** For an agent whose reports come late, its state by when they arrive. */
  state: State;
  since: number;
  /** Until when it is known to have been well: silence must not pass for a recovery. */
  well_until: number;
  /** Until when each flag holds. */
  flags: Partial<Record<Flag, number>>;
  /** What is known of it is not history. */
  may_page: boolean;
  /** Rollcall has refused its key: within its last 3 intervals, and within the time that `flapping` looks back. */
  refused: boolean;
  refused_lately: boolean;
  crashed: boolean;
  scheduled: boolean;
  /** Until when another of its runs counts as under way. */
  other_run_until: number;
  retry_due_at: number | null;
  /** Of its open outage. */
  first_reason: string | null;
  first_http_status: number | null;
  last_reason: string | null;
  last_http_status: number | null;
}

export interface Verdict extends MemberState {
  /** Set while it is in trouble that pages. */
  cause: string | undefined;
  /** Set once it no longer holds an incident open. */
  ending: Ending | undefined;
  /** When time alone may change this, besides the deadlines of its state. */
  checkAt: number;
}

/** A reason that is no plain code may be private. Its digest still tells it from other reasons. */
function causeOf({ first_reason, first_http_status }: AgentFacts): string | undefined {
  const first = { reason: first_reason ?? undefined, status: first_http_status ?? undefined };
  const status = statusOf(first);
  if (status || !first_reason) return status?.toString();
  const general = withoutIds(first_reason);
  if (general === first_reason && nameCause(first)) return first_reason;
  return `${OTHER}_${createHash('sha256').update(general).digest('hex').slice(0, 6)}`;
}

/** Whether a member's cause stands for this one. An incident from 0.1.0 has `other` with no digest. */
export const isSameCause = (held: string, cause: string): boolean =>
  held === cause || (held === OTHER && cause.startsWith(`${OTHER}_`));

function plightOf({ state, flags, retry_due_at }: AgentFacts, now: number): Plight {
  if (!STATE_TRAITS[state].expected) return 'gone';
  if (state === 'online') return 'back';
  const named = PLIGHTS.find((plight) => plight === state);
  if (named || flags.gave_up) return named ?? 'gave_up';
  return state === 'stuck' && (retry_due_at ?? now) < now ? 'not_retrying' : 'retrying';
}

/** Since when an agent that is in no trouble counts as back, or as gone. */
function backSince(facts: AgentFacts, held: Held | null, now: number): number {
  const since = Math.min(facts.since, now);
  if (facts.scheduled) return held?.back_at ?? since;
  if (facts.state !== 'online' || !held || since > held.joined_at) return since;
  // Late reports have filled in its silence. If that ended the incident, each pause between batches would page anew.
  if (held.state === 'silent') return now;
  return held.state === 'online' ? (held.back_at ?? since) : since;
}

/** When an agent that is in no trouble leaves its incidents, and how. */
function leaving(facts: AgentFacts, back_at: number, now: number): [number, Ending] {
  const { state, scheduled, crashed, well_until } = facts;
  // Its runs may be too short and too frequent for either state to last.
  if (scheduled && state === 'stopped') return [back_at + RECOVERED_AFTER, 'recovered'];
  if (state === 'online') {
    const at = back_at + RECOVERED_AFTER;
    return [well_until >= at || at > now ? at : now + NEXT_BEAT, 'recovered'];
  }
  // A restart begins with a stop, or in a pool with a crash.
  return [state === 'stopped' || (state === 'away' && crashed) ? back_at + RECOVERED_AFTER : now, 'ended'];
}

/** What an agent means for incidents at `now`. `held` is how they have it so far, if one does. */
export function judgeAgent(facts: AgentFacts, held: Held | null, now: number): Verdict {
  const { state, flags, refused } = facts;
  const { pages, down, expected } = STATE_TRAITS[state];
  // Heartbeats that Rollcall turned away leave outages that are no fault of the agent.
  const flag = PAGING_FLAGS.find((one) => (flags[one] ?? 0) >= now && !(one === 'flapping' && facts.refused_lately));
  const isFlagged = flag && (state === 'online' || state === 'reconnecting' || (state === 'away' && facts.crashed));
  const isRunning = state === 'stopped' && facts.other_run_until >= now;
  const paging = pages && !(state === 'missing' && refused) ? (causeOf(facts) ?? state) : isFlagged ? flag : undefined;
  const last = { reason: facts.last_reason ?? undefined, status: facts.last_http_status ?? undefined };
  const verdict: Verdict = {
    state,
    plight: isFlagged && !down ? flag : plightOf(facts, now),
    back_at: null,
    ending: undefined,
    cause: facts.may_page && state !== 'away' ? paging : undefined,
    // Rollcall's own downtime neither holds back a page nor starts one.
    firing: state === 'unknown' || isRunning ? (held?.firing ?? false) : down || paging !== undefined,
    last_cause: nameCause(last) ?? held?.last_cause ?? null,
    checkAt: isRunning ? facts.other_run_until + 1 : isFlagged ? (flags[flag] ?? now) + 1 : Number.POSITIVE_INFINITY,
  };
  if (isRunning && held) return { ...verdict, state: held.state, plight: held.plight, back_at: held.back_at };
  if (verdict.firing || (expected && state !== 'online')) return verdict;

  verdict.back_at = backSince(facts, held, now);
  const [at, ending] = leaving(facts, verdict.back_at, now);
  verdict.plight = ending === 'recovered' ? 'back' : 'gone';
  if (at <= now) verdict.ending = ending;
  else verdict.checkAt = at;
  return verdict;
}
