import { z } from 'zod';
import { bucketing } from '@/lib/core/api/queries';
import { repair } from '@/lib/core/text/clean';
import { DAY, SECOND } from '@/lib/core/time';
import { DEFAULT_RULES } from './rules';
import { findCronFault, longestPeriodOf } from './schedule';

const DEFAULT_GRACE_S = 300;
const MAX_SECONDS = (366 * DAY) / SECOND;
const MAX_EXPECTED = 1000;
const MAX_LABELS = 32;

/** A space at either end would match nothing, without a word. */
const identifier = z
  .string()
  .trim()
  .min(1)
  .max(400)
  .regex(/^\P{Cc}*$/u, 'Must not hold control characters.');
const labelText = z
  .string()
  .max(400)
  .refine((text) => repair(text) === text, 'Must be plain text.');
const seconds = (least: number): z.ZodInt => z.int().min(least).max(MAX_SECONDS);
/** Replies write an absent field as null, and what they say can be sent back. */
const orNull = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> => schema.nullable().default(null);

export const groupName = z
  .string()
  .regex(
    /^[\p{L}\p{N}](?:[\p{L}\p{N} ._:@-]{0,98}[\p{L}\p{N}._:@-])?$/u,
    'Use 1 to 100 letters, digits, spaces, dots, colons, dashes or underscores, starting with a letter or digit.',
  );

export const match = z.object({
  workspace_id: identifier.optional(),
  agent_id: identifier.optional(),
  service: identifier.optional(),
  host: identifier.optional(),
  labels: z
    .record(labelText.min(1), labelText)
    .refine((labels) => Object.keys(labels).length <= MAX_LABELS, `Give at most ${MAX_LABELS} labels.`)
    .optional(),
});
export type Match = z.infer<typeof match>;

export const priority = z.int().min(-1_000_000).max(1_000_000);

export const timing = z.object({
  cron: z
    .string()
    .trim()
    .max(200, { abort: true })
    .superRefine((cron, context) => {
      const fault = findCronFault(cron);
      if (fault) context.addIssue(fault);
    }),
  tz: bucketing.tz.describe('The IANA zone whose clock the schedule follows.'),
});

const EXCLUSIVE = ['min_online', 'may_sleep', 'schedule'] as const;

export const definition = z
  .object({
    match: match.describe('All that are given must fit. `*` is a wildcard, except in labels. `{}` fits every agent.'),
    priority: priority.default(0).describe('An agent is in the highest group that fits, then the first by name.'),
    owner: orNull(identifier),
    grace_s: seconds(0).default(DEFAULT_GRACE_S),
    expect: z.array(identifier).max(MAX_EXPECTED).default([]),
    min_online: orNull(z.int().min(1).max(10_000_000)),
    may_sleep: z.boolean().default(false),
    schedule: orNull(timing.extend({ max_run_s: orNull(seconds(1)) })),
    stall_after_s: seconds(1).default(DEFAULT_RULES.stallMs / SECOND),
    retire_after_s: orNull(seconds(1)),
    target: orNull(z.number().gt(1, 'Give it in percent, such as 99.5.').lt(100)),
  })
  .superRefine((group, context) => {
    const refuse = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
    const [first, second] = EXCLUSIVE.filter((field) => group[field]);
    if (second) refuse([second], `Does not go with ${first}. A group has at most one of ${EXCLUSIVE.join(', ')}.`);
    if (group.schedule && group.retire_after_s && context.issues.length === 0) {
      const least = longestPeriodOf(group.schedule) / SECOND + group.grace_s;
      const message = `Must be over ${least}: the longest time between runs, plus grace_s. Or a job that does not run is retired, and never missing.`;
      if (group.retire_after_s <= least) refuse(['retire_after_s'], message);
    }
    if (group.expect.length === 0) return;
    if (group.schedule) refuse(['expect'], 'Does not go with schedule.');
    if (group.match.workspace_id?.includes('*') ?? true)
      refuse(['expect'], 'Needs a match.workspace_id with no wildcard.');
  });
export type Definition = z.infer<typeof definition>;

export const KINDS = ['always_on', 'pool', 'laptops', 'scheduled'] as const;

export const kindOf = ({ min_online, may_sleep, schedule }: Definition): (typeof KINDS)[number] =>
  min_online ? 'pool' : may_sleep ? 'laptops' : schedule ? 'scheduled' : 'always_on';
