import { csvResponse } from '@/lib/core/api/csv';
import type { Comparison, Judged } from './replies';
import { MEASURES, SIDES } from './vocabulary';
import { causeLists, MEASURE_NAMES, PERCENTILES, percentileText, shortFingerprint, unitOf } from './wording';

const FIGURE = ['release', 'k', 'n', 'value', 'low', 'high', 'agents', 'bursts'];
const COLUMNS = [
  ...['measure', 'name', 'class', 'fingerprint', 'unit'],
  ...SIDES.flatMap((side) => FIGURE.map((part) => `${side}_${part}`)),
  ...['difference', 'difference_low', 'difference_high', 'verdict', 'reason', 'workspace_id', 'from', 'to'],
  ...SIDES.flatMap((side) => [`${side}_service`, `${side}_no_instance_id`]),
  ...['group', 'no_group', 'owner'],
];

function cellsOf(judged: Judged): Record<string, unknown> {
  const { difference, verdict, reason } = judged;
  const figures = SIDES.flatMap((side) => {
    const { behind, ...figure } = judged[side];
    return Object.entries({ ...figure, ...behind }).map(([part, value]) => [`${side}_${part}`, value]);
  });
  return {
    ...Object.fromEntries(figures),
    difference: difference?.value,
    difference_low: difference?.low,
    difference_high: difference?.high,
    verdict,
    reason,
  };
}

/** One row for each measure, percentile and cause. No data is an empty cell, never 0. */
export function comparisonCsv(reply: Comparison, zone?: string): Response {
  const { a, b, workspace_id, from, to } = reply;
  const records = [
    ...MEASURES.map((measure) => ({
      measure,
      name: MEASURE_NAMES[measure],
      ...cellsOf(reply.measures[measure]),
      ...(measure === 'adoption' && { verdict: null }),
      unit: unitOf(measure) === 'rate' ? 'per_1000_agent_hours' : 'share',
    })),
    ...PERCENTILES.map(([which, name]) => ({
      measure: `time_to_recover_${which}`,
      name,
      unit: 'ms',
      a_n: a.outages.total,
      b_n: b.outages.total,
      a_value: a.time_to_recover_ms[which],
      b_value: b.time_to_recover_ms[which],
      reason: `a: ${percentileText(a, which)}; b: ${percentileText(b, which)}`,
    })),
    ...causeLists(reply).flatMap(({ key, causes }) =>
      causes.map((cause) => ({
        measure: `cause_${key}`,
        name: cause.label,
        class: cause.class,
        fingerprint: shortFingerprint(cause),
        unit: 'share',
        ...cellsOf(cause),
      })),
    ),
  ];
  const scope = {
    a_release: a.release,
    b_release: b.release,
    a_service: a.service,
    b_service: b.service,
    workspace_id,
    group: reply.group,
    no_group: reply.no_group ? 'true' : null,
    owner: reply.owner,
    from,
    to,
  };
  const file = `releases-${a.release}-${b.release}`.replace(/[^\w.-]+/g, '_').slice(0, 100);
  return csvResponse({ name: file, columns: COLUMNS, times: ['from', 'to'], zone, asOf: Date.parse(to) }, [
    records.map((record) => ({ ...record, ...scope })),
  ]);
}
