import { MINUTE, SECOND } from '@/lib/core/time';
import { digestOf, fingerprint } from '@/lib/events/identity';
import type { Definition } from './definition';
import type { Schedule } from './schedule';

/** Which time is `away`: with `laptops` a silence, and with `pool` also the time after a crash. */
export type Away = 'laptops' | 'pool';

/** What of a group shapes its members' outages, flags and dates. */
export interface Rules {
  away?: Away;
  stallMs: number;
  retireMs?: number;
  schedule?: Schedule & { graceMs: number; maxRunMs?: number };
}

export const DEFAULT_RULES: Rules = { stallMs: 10 * MINUTE };

export function rulesOf({
  min_online,
  may_sleep,
  stall_after_s,
  retire_after_s,
  schedule,
  grace_s,
}: Definition): Rules {
  const maxRunMs = schedule?.max_run_s ? schedule.max_run_s * SECOND : undefined;
  return {
    away: min_online ? 'pool' : may_sleep ? 'laptops' : undefined,
    stallMs: stall_after_s * SECOND,
    retireMs: retire_after_s ? retire_after_s * SECOND : undefined,
    schedule: schedule ? { cron: schedule.cron, tz: schedule.tz, graceMs: grace_s * SECOND, maxRunMs } : undefined,
  };
}

/** Never negative, and 0 for the defaults, so that joining a group that only names an owner rewrites no history. */
export function digestOfRules(rules: Rules): number {
  const text = JSON.stringify(rules);
  return text === JSON.stringify(DEFAULT_RULES) ? 0 : digestOf(fingerprint(text));
}
