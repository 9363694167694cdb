import { z } from 'zod';
import type { IncidentKind } from '@/lib/alerting/incidents/vocabulary';
import { instant } from '@/lib/core/api/replies';

export const LIMITS = {
  percent: { min: 0.1, max: 99.9 },
  long_minutes: { min: 5, max: 1440 },
  short_minutes: { min: 1, max: 60 },
  min_failures: { min: 1, max: 100_000 },
  wait_minutes: { min: 0, max: 60 },
} as const;

const within = (number: z.ZodNumber, name: keyof typeof LIMITS): z.ZodNumber =>
  number.min(LIMITS[name].min).max(LIMITS[name].max);

const enabled = z.boolean();

const rateRule = z
  .strictObject({
    enabled,
    /** For session opens, the least recovery rate. For operations, the greatest share of faults. */
    percent: within(z.number(), 'percent'),
    long_minutes: within(z.int(), 'long_minutes'),
    short_minutes: within(z.int(), 'short_minutes'),
    /** In the long window. */
    min_failures: within(z.int(), 'min_failures'),
  })
  .refine((rule) => rule.short_minutes < rule.long_minutes, {
    path: ['short_minutes'],
    error: 'The short window must be shorter than the long one.',
  });
export type RateRule = z.infer<typeof rateRule>;

/** Strict, since a misspelled field would leave a rule as it was without a word. */
export const rules = z.strictObject({
  session_opens: rateRule,
  operations: rateRule,
  defect: z.strictObject({ enabled }),
  need: z.strictObject({ enabled, wait_minutes: within(z.int(), 'wait_minutes') }),
  quiet_sender: z.strictObject({ enabled }),
});
export type Rules = z.infer<typeof rules>;
export type AlertKind = keyof Rules;

export const DEFAULT_RULES: Rules = {
  session_opens: { enabled: true, percent: 80, long_minutes: 60, short_minutes: 10, min_failures: 5 },
  operations: { enabled: true, percent: 5, long_minutes: 60, short_minutes: 5, min_failures: 10 },
  defect: { enabled: true },
  need: { enabled: true, wait_minutes: 1 },
  quiet_sender: { enabled: true },
};

/** The kinds of incident whose rule is off. */
export const kindsOff = (given: Rules): IncidentKind[] => rules.keyof().options.filter((kind) => !given[kind].enabled);

/** A rule that is left out stays as it is. */
export const thresholdsChange = rules.partial();

export const thresholds = z.object({ rules, changed: z.object({ at: instant, by: z.string() }).nullable() });
export type Thresholds = z.infer<typeof thresholds>;

export const savedThresholds = thresholds.extend({ warnings: z.array(z.string()) });
export type SavedThresholds = z.infer<typeof savedThresholds>;
