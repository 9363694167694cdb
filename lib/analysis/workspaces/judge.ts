import { countWith, nameDown } from '@/lib/agents/liveness/states';
import { FAULTS } from '@/lib/analysis/classify/vocabulary';
import { sum } from '@/lib/core/collections';
import { formatCount } from '@/lib/core/text/count';
import type { Evidence, Judgement, Reason } from './replies';
import { type ReasonKind, STATUSES, type Status } from './vocabulary';

const DEGRADED_SHARE = 0.01;
const FAILING_SHARE = 0.05;
/** One failure in a quiet workspace is a large share, and yet no pattern. */
const FAILING_COUNT = 5;
/** In percent, for agents whose group has none. */
export const DEFAULT_TARGET = 99;
/** Failing is this many times the share of agents that the target allows to be down. */
const FAILING_BURN_RATE = 10;
/** However low the target is. */
const MAX_FAILING_PERCENT = 50;

const some = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
const place = ({ status }: { status: Status }): number => STATUSES.indexOf(status);

/** As much of the evidence as decides a status. */
export interface Facts extends Pick<Evidence, 'agents' | 'unsteady' | 'target' | 'short_pools' | 'needs'> {
  operations: number;
  faults: number;
  exhausted: number;
  recovered: number;
  /** How many of the exhausted opens are also among the faults. */
  paired: number;
}

const offlineOf = ({ agents }: Facts): number => countWith(agents, 'down');
export const faultsOf = ({ classes }: Evidence): number => sum(FAULTS, (kind) => classes[kind]);

function statusOfFailures(failures: number, tries: number): Status {
  if (failures >= FAILING_COUNT && failures / tries >= FAILING_SHARE) return 'failing';
  return failures / tries >= DEGRADED_SHARE ? 'degraded' : 'healthy';
}

function statusOfAgents(facts: Facts): Status {
  const { agents, target } = facts;
  // Rounded, because 100 - 99.8 is a little over 0.2.
  const limit = Math.min(MAX_FAILING_PERCENT, Number((FAILING_BURN_RATE * (100 - target)).toFixed(6)));
  const isOver = 100 * offlineOf(facts) >= limit * countWith(agents, 'expected');
  return isOver && countWith(agents, 'pages') > 0 ? 'failing' : 'degraded';
}

/** A workspace is as bad as its worst reason. Nothing is weighed against anything else. */
export function judge(facts: Facts): Judgement {
  const { agents, unsteady, short_pools, needs, operations, faults, exhausted, recovered, paired, target } = facts;
  const offline = offlineOf(facts);
  const expected = some(countWith(agents, 'expected'), 'agent');
  const failures = faults + exhausted - Math.min(paired, faults, exhausted);
  const byFailures = statusOfFailures(failures, operations + failures - faults);

  const reasons: Reason[] = [];
  const note = (count: number, kind: ReasonKind, status: Status, text: string): void => {
    if (count > 0) reasons.push({ kind, status, text });
  };
  const against = target === DEFAULT_TARGET ? '' : `, against a target of ${target}%`;
  note(
    offline,
    'offline',
    statusOfAgents(facts),
    `${formatCount(offline)} of ${expected} ${nameDown(agents)}${against}`,
  );
  note(short_pools, 'short_pools', 'failing', `${some(short_pools, 'pool')} with too few agents online`);
  note(needs, 'needs', 'degraded', `${some(needs, 'item')} ${needs === 1 ? 'needs' : 'need'} a person`);
  note(faults, 'faults', byFailures, `${formatCount(faults)} of ${some(operations, 'operation')} failed`);
  note(exhausted, 'exhausted', byFailures, `${some(exhausted, 'session open')} exhausted`);
  note(unsteady, 'unsteady', 'degraded', `${some(unsteady, 'agent')} online but unstable`);
  note(agents.unknown, 'unobserved', 'unknown', `${formatCount(agents.unknown)} of ${expected} not observed`);

  if (reasons.every(({ status }) => status === 'healthy')) {
    note(agents.online, 'online', 'healthy', `${some(agents.online, 'agent')} online`);
    if (faults === 0)
      note(operations, 'operations', 'healthy', `No server-side failures in ${some(operations, 'operation')}`);
  }
  if (reasons.length === 0) note(recovered, 'opens', 'healthy', `${some(recovered, 'retried session open')} recovered`);
  if (reasons.length === 0) note(1, 'no_evidence', 'unknown', 'No agent is running, and no operation was reported');

  reasons.sort((a, b) => place(a) - place(b));
  return { status: reasons[0]?.status ?? 'unknown', reasons, failures };
}

/** Workspaces with the same facts. There can be tens of thousands, and they are judged once. */
export interface Alike extends Judgement {
  facts: Facts;
  ids: string[];
}

export const worstFirst = (a: Alike, b: Alike): number =>
  place(a) - place(b) ||
  offlineOf(b.facts) - offlineOf(a.facts) ||
  b.facts.needs - a.facts.needs ||
  b.failures - a.failures;
