import type { GatedMeasure, GateMeasure, ReleaseGate } from '@/lib/analysis/releases/gate/replies';
import { amount, VERDICT_NAMES, valueText } from '@/lib/analysis/releases/wording';
import { formatDuration } from '@/lib/core/duration';

const NAMES: Record<GateMeasure, string> = {
  operations: 'Operations that did not succeed',
  outage_rate: 'Outages and crashes',
  agents_offline: 'Agents offline for over 5 min, stalled or in a crash loop',
  slow_returns: 'Outages not recovered within 1 min',
  session_opens: 'Retried session opens that were exhausted',
};

const VERDICTS = { ...VERDICT_NAMES, no_worse: 'No worse' };

function casesText(measure: GateMeasure, { k, n }: GatedMeasure['a']): string {
  if (n === 0) return 'no data';
  return measure === 'outage_rate'
    ? `${amount(k)} in ${amount(n)} agent-hours (${amount(k / n)} per agent-hour)`
    : `${amount(k)} of ${amount(n)} (${valueText(k / n, 'share')})`;
}

export const headline = ({ service, a, b, verdict }: ReleaseGate): string =>
  `${VERDICTS[verdict]}: ${service} ${b.release} against ${a.release}.`;

/** The evidence, and the verdict last, where a pipeline's log is read first. */
export function report(gate: ReleaseGate): string[] {
  const age = (side: 'a' | 'b'): string => formatDuration(Date.parse(gate.as_of) - Date.parse(gate[side].from));
  const exercised = gate.measures.filter(({ verdict }) => verdict !== 'not_exercised');
  return [
    `Release:  ${gate.b.release}, over the last ${age('b')}`,
    `Baseline: ${gate.a.release}, over the last ${age('a')}`,
    ...exercised.flatMap(({ measure, a, b, verdict, reason }) => [
      '',
      `${NAMES[measure]}: ${VERDICTS[verdict]}. ${reason}`,
      `  release   ${casesText(measure, b)}`,
      `  baseline  ${casesText(measure, a)}`,
    ]),
    ...(exercised.length === 0 ? ['', 'The release has no operations and no agent-hours yet.'] : []),
    '',
    headline(gate),
  ];
}
