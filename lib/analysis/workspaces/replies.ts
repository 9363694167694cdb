import { z } from 'zod';
import { STATES } from '@/lib/agents/liveness/states';
import { CLASSES } from '@/lib/analysis/classify/vocabulary';
import { failureGroup } from '@/lib/analysis/failures/replies';
import { operationCounts, sessionOpenCounts } from '@/lib/analysis/recovery/replies';
import { count, instant, nextCursor } from '@/lib/core/api/replies';
import { REASON_KINDS, STATUSES } from './vocabulary';

/** Agents and needs are as of now; the rest is of the range. */
const evidence = z.object({
  agents: z.record(z.enum(STATES), count),
  /** Online agents with a flag that puts that in doubt. */
  unsteady: count,
  /** In percent: the highest availability target among the agents that are down. 99 stands in for none. */
  target: z.number(),
  /** Pools with members here that are short. */
  short_pools: count,
  needs: count,
  operations: operationCounts,
  /** Operations that did not succeed, by class. */
  classes: z.record(z.enum(CLASSES), count),
  session_opens: sessionOpenCounts,
});
export type Evidence = z.infer<typeof evidence>;

const reason = z.object({ kind: z.enum(REASON_KINDS), status: z.enum(STATUSES), text: z.string() });
export type Reason = z.infer<typeof reason>;

const judgement = z.object({
  /** That of its worst reason. */
  status: z.enum(STATUSES),
  /** Worst first, and never empty. */
  reasons: z.array(reason),
  /** Faults and exhausted opens, with an open and the operation that it failed counted once. */
  failures: count,
});
export type Judgement = z.infer<typeof judgement>;

export const workspace = z.object({ workspace_id: z.string(), ...judgement.shape, ...evidence.shape });
export type Workspace = z.infer<typeof workspace>;

export const workspaceList = z.object({
  from: instant,
  to: instant,
  /** Workspaces by status, whatever `status` asks for. */
  counts: z.record(z.enum(STATUSES), count),
  total: count,
  workspaces: z.array(workspace),
  next_cursor: nextCursor,
});
export type WorkspaceList = z.infer<typeof workspaceList>;

/** `timed` is how many operations gave a duration. */
const duration = z.object({ timed: count, p50_ms: z.number().nullable(), p95_ms: z.number().nullable() });
export type Durations = z.infer<typeof duration>;

export const workspaceDetail = z.object({
  from: instant,
  to: instant,
  workspace,
  duration,
  /** How many names there are, of which `by_name` has the most used. */
  names: count,
  by_name: z.array(operationCounts.extend({ name: z.string(), duration })),
  documents: z.array(z.object({ item_id: z.string(), retried: count, exhausted: count, last_at: instant })),
  /** Later than `from` when raw events, which alone name documents, are not kept that far back. */
  documents_from: instant,
  /** The largest faults, then the largest of the other classes. */
  top_failures: z.array(failureGroup),
});
export type WorkspaceDetail = z.infer<typeof workspaceDetail>;
