import { z } from 'zod';
import { count, instant } from '@/lib/core/api/replies';

export const GATE_MEASURES = ['operations', 'outage_rate', 'agents_offline', 'slow_returns', 'session_opens'] as const;
export type GateMeasure = (typeof GATE_MEASURES)[number];

const GATE_VERDICTS = ['no_worse', 'worse', 'too_little_data'] as const;
export type GateVerdict = (typeof GATE_VERDICTS)[number];

/** `k` bad cases of `n`. In `outage_rate`, `n` is agent-hours. */
const cases = z.object({ k: count, n: z.number() });

const gatedMeasure = z.object({
  measure: z.enum(GATE_MEASURES),
  a: cases,
  b: cases,
  /** The last two neither pass a release nor hold it. */
  verdict: z.enum([...GATE_VERDICTS, 'no_clear_change', 'not_exercised']),
  reason: z.string(),
});
export type GatedMeasure = z.infer<typeof gatedMeasure>;

const gatedRelease = z.object({ release: z.string(), from: instant });

export const releaseGate = z.object({
  as_of: instant,
  service: z.string(),
  /** The baseline, and the release that is judged against it. Each is counted from `from` until `as_of`. */
  a: gatedRelease,
  b: gatedRelease,
  verdict: z.enum(GATE_VERDICTS),
  measures: z.array(gatedMeasure),
});
export type ReleaseGate = z.infer<typeof releaseGate>;
