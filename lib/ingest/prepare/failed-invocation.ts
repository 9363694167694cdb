import { repair } from '@/lib/core/text/clean';
import { isUnsetTime, parseTime } from '@/lib/core/text/parse-time';
import { Refusal } from '@/lib/core/text/refusal';
import { DAY, iso } from '@/lib/core/time';
import { fingerprint } from '@/lib/events/identity';
import type { Failed } from '@/lib/ingest/formats/format';

/** A failed invocation that is ready to count. */
export interface FailedInvocation {
  env: string;
  /** Empty when not reported, as is `release`. */
  script: string;
  release: string;
  outcome: string;
  time: number;
  /** Its time as sent, or 0 if it had none. */
  sentTime: number;
  identity: string;
}

/** Gives the failed invocations of one request their times and identities. The reader throws a `Refusal`. */
export function failedInvocationReader(
  env: string,
  arrival: number,
  days: number,
): (failed: Failed) => FailedInvocation {
  const seen = new Map<string, number>();
  return ({ service = '', release = '', outcome, startedAt, invocation }) => {
    const field = 'eventTimestamp';
    const sentTime = isUnsetTime(startedAt) ? 0 : Math.floor(parseTime(startedAt, field) / 1000);
    const time = Math.min(sentTime || arrival, arrival);
    // Its identity would not be kept, so it would count again each time it was sent.
    if (time < arrival - days * DAY) {
      const message = `The failed invocation’s time, ${iso(time)}, is older than the retention period of ${days} days.`;
      throw new Refusal('too_old', message, field);
    }
    const before = seen.get(invocation) ?? 0;
    seen.set(invocation, before + 1);
    return {
      env,
      script: repair(service),
      release: repair(release),
      time,
      sentTime,
      outcome: /^[a-z]{1,40}$/i.test(outcome) ? outcome : 'other',
      identity: fingerprint(JSON.stringify(['failed invocation', env, invocation, before])),
    };
  };
}
