import type { Rules } from '@/lib/agents/group-rules/rules';
import type { EndedOutage } from '@/lib/agents/liveness/agent-state';
import type { Present } from '@/lib/agents/liveness/fold';
import type { RawSpan } from '@/lib/agents/liveness/raw-spans';
import type { Range } from '@/lib/core/time';

/** All that is known of an agent from some time on. */
export interface History {
  /** Nothing before this is asked for. */
  from: number;
  present: Present;
  /** Those that have ended, oldest first, and before any rules. */
  outages: EndedOutage[];
  raw: RawSpan[];
  rules: Rules;
  /** If a group expects it. `listedAt` is known if that was before it was first heard. */
  expected?: { graceMs: number; listedAt?: number };
  gaps: readonly Range[];
}
