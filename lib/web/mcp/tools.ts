import { z } from 'zod';
import { STATES } from '@/lib/agents/liveness/states';
import { INCIDENT_STATUSES } from '@/lib/alerting/incidents/vocabulary';
import type { Availability } from '@/lib/analysis/availability/replies';
import type { OperationList } from '@/lib/analysis/operations/replies';
import { name } from '@/lib/core/api/queries';
import { BUCKETS } from '@/lib/core/api/replies';

export interface Tool {
  title: string;
  description: string;
  /** Each argument is the route's parameter of the same name. */
  input: z.ZodObject;
  /** What to give in place of a reply that is too large. */
  abridge?(reply: never): Record<string, unknown>;
}

const cursor = z.string().optional().describe('The `next_cursor` of the previous result, for more.');
const paging = (usual: number): z.ZodRawShape => ({ limit: z.int().min(1).max(50).default(usual), cursor });
const scope = {
  workspace_id: name.optional(),
  agent_id: name.optional(),
  group: name.optional(),
  owner: name.optional().describe('The owner of a group.'),
  service: name.optional(),
};
const instant = (what: string): z.ZodType => z.string().optional().describe(`${what}. ISO 8601 with a zone.`);

export const TOOLS = {
  list_agents: {
    title: 'List agents',
    description:
      'Find out which agents are offline now. Lists agents, worst first, with a count of each state. `stuck` means ' +
      'running but offline, and `silent` that nothing is heard from it. If `observing` is false, states may be out of ' +
      'date. Use explain_agent for the cause.',
    input: z.strictObject({
      state: z.array(z.enum(STATES)).optional().describe('Only agents in one of these states.'),
      q: name.optional().describe('Text to search for, such as part of a name, a host or "HTTP 401".'),
      ...scope,
      release: name.optional(),
      incident: z.int().min(1).optional().describe('Only the agents of the incident with this id.'),
      ...paging(20),
    }),
  },
  explain_agent: {
    title: 'Explain an agent',
    description:
      'Find out what is wrong with one agent, and what to do. Gives its state, the causes of its outage, its attempts ' +
      'to reconnect, its outages of the last day, and the next step in `advice`. list_agents finds the two ids.',
    input: z.strictObject({ workspace_id: name, agent_id: name }),
  },
  list_incidents: {
    title: 'List incidents',
    description:
      'Start here to learn what is wrong, with status "open". Lists incidents, newest first, each with a summary, what ' +
      'its agents have in common (`factors`), and who acknowledged it.',
    input: z.strictObject({
      status: z.enum(INCIDENT_STATUSES).optional(),
      from: instant('Leave out those that were resolved before this'),
      to: instant('Leave out those that began after this'),
      ...scope,
      ...paging(10),
    }),
  },
  retry_advice: {
    title: 'Ask whether to retry',
    description:
      'Ask before you retry an operation that failed or timed out, since it may already have written. Each operation ' +
      'has `advice` with a verdict, a reason and steps. Retry at once only on `safe_to_retry`. On `retry_later` and ' +
      '`fix_then_retry`, follow the steps first. Do not retry on `do_not_retry`, `inspect_first`, `needs_operator` or ' +
      '`cannot_tell`. An empty list or an error is no evidence that a retry is safe. A correlation id may find ' +
      'several operations: each verdict is for its own.',
    input: z.strictObject({
      id: name.describe('The operation’s `operation_id` or `correlation_id`.'),
      workspace_id: name.optional(),
      limit: z.int().min(1).max(100).optional(),
      cursor,
    }),
    abridge: ({ operations, next_cursor }: OperationList) => ({
      operations: operations.map(({ events, readings, session_opens, findings, ...verdict }) => verdict),
      next_cursor,
      left_out: 'The events and earlier findings were too large to send.',
    }),
  },
  availability: {
    title: 'Get availability',
    description:
      'Find out how much of the time agents were online, by default over the last 24 hours. `totals.value` is a share ' +
      'from 0 to 1, and null where nothing was expected, which is no sign of health. With a `group` that has a target, ' +
      '`budget_left` is the share of the allowed down time that is not yet spent.',
    input: z.strictObject({
      from: instant('The start of the range'),
      to: instant('The end of the range, by default now'),
      bucket: z.enum(BUCKETS).default('day'),
      tz: z.string().optional().describe('The IANA zone whose calendar the buckets follow. By default UTC.'),
      ...scope,
    }),
    abridge: ({ buckets, ...totals }: Availability) => ({
      ...totals,
      left_out: 'There were too many buckets to send.',
    }),
  },
} satisfies Record<string, Tool>;
export type ToolName = keyof typeof TOOLS;
