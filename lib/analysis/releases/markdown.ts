import { DateTime } from 'luxon';
import { sum } from '@/lib/core/collections';
import { formatDuration } from '@/lib/core/duration';
import { literal, row } from '@/lib/core/text/markdown';
import type { ComparedRelease, Comparison, Figure, Judged } from './replies';
import { summaryOf } from './summary';
import { needsReason } from './verdicts';
import { JUDGED_MEASURES } from './vocabulary';
import {
  behindText,
  causeLists,
  countText,
  differenceText,
  isOfGroups,
  limitsText,
  MEASURE_NAMES,
  noInstanceText,
  ONLY_AGENTS,
  PERCENTILES,
  percentileText,
  serviceOf,
  shortFingerprint,
  type Unit,
  unitOf,
  VERDICT_NAMES,
  valueText,
} from './wording';

function figureText(figure: Figure, unit: Unit): string {
  const unsure = figure.behind?.no_instance_id;
  const details = [
    countText(figure, unit),
    limitsText(figure, unit),
    behindText(figure),
    unsure && noInstanceText(unsure),
  ].filter(Boolean);
  return `${valueText(figure.value, unit)} (${details.join('; ')})`;
}

function judgedRow(name: string, judged: Judged, unit: Unit): string {
  const { a, b, difference, verdict, reason } = judged;
  const [change, interval] = difference ? differenceText(difference, unit) : [];
  const why = needsReason(judged) ? `. ${reason}` : '';
  const gap = change ? `${change} (${interval})` : '–';
  return row([name, figureText(a, unit), figureText(b, unit), gap, `**${VERDICT_NAMES[verdict]}**${why}`]);
}

const adoptionText = ({ adoption }: ComparedRelease): string =>
  `${valueText(adoption.value, 'share')} (${countText(adoption, 'share')})`;

function scopeText(reply: Comparison, zone: string): string {
  const { workspace_id, group, no_group, owner, from, to } = reply;
  const time = (instant: string): string =>
    DateTime.fromISO(instant, { zone, locale: 'en-US' }).toFormat('d LLL yyyy, HH:mm');
  const parts = [
    workspace_id === null ? 'All workspaces' : `Workspace ${literal(workspace_id)}`,
    group !== null && `group ${literal(group)}`,
    no_group && 'agents in no group',
    owner !== null && `owner ${literal(owner)}`,
    `from ${time(from)} to ${time(to)} (${zone}).`,
  ];
  return parts.filter(Boolean).join(', ') + (isOfGroups(reply) ? ` ${ONLY_AGENTS}` : '');
}

/** `zone` is the reader's. */
export function comparisonMarkdown(reply: Comparison, zone: string): string {
  const { a, b, measures } = reply;
  const service = serviceOf(reply);
  const table = (first: string, rows: readonly string[]): string =>
    [
      row([first, literal(a.release), literal(b.release), 'Difference (95% interval)', 'Verdict']),
      row(Array(5).fill('---')),
      ...rows,
    ].join('\n');
  const unobserved = sum(reply.unobserved, (gap) => Date.parse(gap.to) - Date.parse(gap.from));
  const blocks = [
    `## ${service === null ? '' : `${literal(service)}: `}${literal(b.release)} against ${literal(a.release)}`,
    summaryOf(reply, ({ label }) => literal(label))
      .map(({ verdict, names }) => `- **${VERDICT_NAMES[verdict]}:** ${names.join(' · ')}`)
      .join('\n'),
    scopeText(reply, zone),
    unobserved > 0 &&
      `Rollcall was not observing for ${formatDuration(unobserved)}. That time counts as neither online nor offline.`,
    table('Measure', [
      ...JUDGED_MEASURES.map((measure) => judgedRow(MEASURE_NAMES[measure], measures[measure], unitOf(measure))),
      ...PERCENTILES.map(([which, name]) => row([name, percentileText(a, which), percentileText(b, which), '–', '–'])),
      row([MEASURE_NAMES.adoption, adoptionText(a), adoptionText(b), '–', '–']),
    ]),
    ...causeLists(reply).flatMap(({ key, title, causes }) => {
      if (causes.length === 0) return key === 'remaining' ? [`### ${title}`, 'None seen.'] : [];
      const rows = causes.map((cause) =>
        judgedRow(`${literal(cause.label)} (${cause.class}, ${shortFingerprint(cause)})`, cause, 'share'),
      );
      return [`### ${title}`, table('Cause', rows)];
    }),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
