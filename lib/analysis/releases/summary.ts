import type { ComparedCause, Comparison } from './replies';
import { JUDGED_MEASURES, type Measure, type Verdict } from './vocabulary';
import { causeLists, counted, isOfGroups, MEASURE_NAMES } from './wording';

const WORST_FIRST: Verdict[] = ['worse', 'better', 'not_exercised', 'no_clear_change', 'too_little_data'];
const MOST_NAMED = 3;
const OF_QUALITY = JUDGED_MEASURES.filter((measure) => measure !== 'caller_mistakes');
const OF_EVENTS: Measure[] = ['successful_operations', 'failed_operations', 'session_open_recovery'];

/** The measures and causes under each verdict, worst first. */
export function summaryOf(
  reply: Comparison,
  nameOf: (cause: ComparedCause) => string,
): { verdict: Verdict; names: string[] }[] {
  const faults = causeLists(reply).flatMap(({ key, causes }) => (key === 'callers' ? [] : causes));
  const measures = OF_QUALITY.filter((measure) => !(isOfGroups(reply) && OF_EVENTS.includes(measure)));
  return WORST_FIRST.map((verdict) => {
    const names = measures
      .filter((measure) => reply.measures[measure].verdict === verdict)
      .map((measure) => MEASURE_NAMES[measure]);
    const causes = faults.filter((cause) => cause.verdict === verdict);
    // What got worse is what the reader came for, so those causes are named.
    const named = verdict === 'worse' ? causes.slice(0, MOST_NAMED).map(nameOf) : [];
    const rest = causes.length - named.length;
    const others = rest > 0 ? [counted(rest, named.length > 0 ? 'more cause' : 'cause')] : [];
    return { verdict, names: [...new Set([...names, ...named, ...others])] };
  }).filter(({ names }) => names.length > 0);
}
