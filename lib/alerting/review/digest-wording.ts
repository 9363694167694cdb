import { DateTime } from 'luxon';
import { cut, NAME_BYTES, plain } from '@/lib/alerting/notifications/channels/text';
import type { DigestPreview } from '@/lib/alerting/notifications/replies';
import { periodKey, periodName } from '@/lib/analysis/availability/period';
import type { RankedRow, ReviewRow } from '@/lib/analysis/availability/replies';
import { unobservedMs, verdictOf } from '@/lib/analysis/availability/verdict';
import { causeName, formatAvailability, formatLost, percentLeft } from '@/lib/analysis/availability/wording';
import { formatDuration } from '@/lib/core/duration';
import { formatCount } from '@/lib/core/text/count';
import { MINUTE } from '@/lib/core/time';
import type { DigestFacts, DigestScope } from './read-digest';
import type { ReviewReply, Timing } from './replies';

const NAMED = 3;
/** With more parts than this, each gets one line. */
const MOST_IN_FULL = 2;

type Line = string | false;
type Part = DigestFacts['parts'][number];

const short = (name: string): string => cut(name, NAME_BYTES);

const scopeName = ({ env, owner, workspace_id }: DigestScope): string =>
  `${owner === undefined ? '' : `${short(owner)} in `}${env}${workspace_id === undefined ? '' : `, workspace ${short(workspace_id)}`}`;

function groupLine({ name, value, target, budget_left }: ReviewRow): string {
  const lead = `Group ${short(name ?? '')}, target ${target}%`;
  if (budget_left === null) return `${lead}: no data.`;
  const left = percentLeft(budget_left);
  return `${lead}: ${formatAvailability(value)}, ${left < 0 ? `over budget by ${formatCount(-left)}%` : `${left}% of the budget left`}.`;
}

function groupLines({ rows }: ReviewReply): Line[] {
  // One with no data comes after those that are over budget.
  const judged = rows
    .filter(({ target }) => target !== null)
    .sort((a, b) => (a.budget_left ?? 0) - (b.budget_left ?? 0));
  const more = judged.length - NAMED;
  return [...judged.slice(0, NAMED).map(groupLine), more > 0 && `More groups with a target: ${formatCount(more)}.`];
}

function rankingLine(by: string, ranked: RankedRow[], nameOf = (name: string, _: RankedRow): string => name): Line {
  const named = ranked.flatMap((row) =>
    row.name === null ? [] : `${short(nameOf(row.name, row))} (${formatLost(row.down_ms)})`,
  );
  return named.length > 0 && `Most time lost, by ${by}: ${named.slice(0, NAMED).join('; ')}.`;
}

const timingLine = (verb: string, { k, n, median_ms }: Timing): Line =>
  n > 0 &&
  `Median time to ${verb}: ${median_ms === null ? 'not reached' : formatDuration(median_ms)}, from ${formatCount(k)} of ${formatCount(n)} incidents.`;

function gapLines(review: ReviewReply): Line[] {
  const { days, tz, totals, catching_up } = review;
  const empty = days
    .filter(({ expected_ms, runs }) => expected_ms + runs.n === 0)
    .map(({ start }) => DateTime.fromISO(start, { zone: tz, locale: 'en-US' }).toFormat('ccc'));
  const unobserved = unobservedMs(review);
  return [
    totals.value !== null && empty.length > 0 && `No data on ${empty.join(', ')}.`,
    unobserved >= MINUTE &&
      `Rollcall was not observing for ${formatDuration(unobserved)}. That time counts as neither up nor down.`,
    catching_up && 'History is still catching up, so these figures may change.',
  ];
}

function detailLines(review: ReviewReply): Line[] {
  const { totals, previous, spent, response } = review;
  const { pages, incidents, acknowledged, recovered } = response.totals;
  const noisiest = response.owners
    .filter((one) => one.pages > 0)
    .map((one) => `${short(one.owner ?? 'no owner')} (${formatCount(one.pages)})`);
  return [
    `Availability: ${formatAvailability(totals.value)}. The week before: ${formatAvailability(previous.value)}.${
      totals.down_ms > 0 ? ` Agent-time lost: ${formatLost(totals.down_ms)}.` : ''
    }`,
    ...gapLines(review),
    ...groupLines(review),
    rankingLine('cause', spent.causes, causeName),
    rankingLine('incident', spent.incidents, (title, { filter }) => `#${filter.incident}: ${title}`),
    rankingLine('release', spent.releases),
    rankingLine('agent', spent.agents),
    `Incidents: ${formatCount(incidents)}. Pages: ${formatCount(pages)}, against ${formatCount(response.previous.pages)} the week before.`,
    noisiest.length > 1 && `Most pages: ${noisiest.slice(0, NAMED).join('; ')}.`,
    timingLine('acknowledge', acknowledged),
    timingLine('recover', recovered),
  ];
}

function partLines(part: Part, inFull: boolean): Line[] {
  const { totals, response } = part.review;
  const lead = `${scopeName(part)}: ${verdictOf(part.review).text}.`;
  if (inFull) return [lead, ...detailLines(part.review)];
  return [`${lead} Availability: ${formatAvailability(totals.value)}. Pages: ${formatCount(response.totals.pages)}.`];
}

/** The page for the first part's environment, narrowed to what all parts there share. */
function pathOf({ week, tz }: DigestFacts, parts: readonly Part[]): string {
  const [first] = parts;
  const params = new URLSearchParams({ week: periodKey(week), tz });
  if (!first) return `/review?${params}`;
  if (first.env !== 'production') params.set('env', first.env);
  for (const [field, by] of [
    ['workspace_id', 'workspace'],
    ['owner', 'owner'],
  ] as const) {
    const value = first[field];
    if (parts.some((part) => part.env === first.env && part[field] !== value)) params.set('by', by);
    else if (value !== undefined) params.set(field, value);
  }
  return `/review?${params}`;
}

/** The review page in short. Parts that missed a target come first, since a receiver may cut the end. */
export function describeDigest(facts: DigestFacts, publicUrl: string): DigestPreview {
  const { week, tz, leftOut } = facts;
  const hasMissed = ({ review }: Part): number => Number(review.targets.missed.length > 0);
  const parts = facts.parts.toSorted((a, b) => hasMissed(b) - hasMissed(a));
  const [first, second] = parts;
  const isOne = second === undefined && leftOut === 0;
  const headline =
    first && (isOne || hasMissed(first))
      ? `Weekly digest for ${scopeName(first)}${isOne ? '' : ' and more'}: ${verdictOf(first.review).text}`
      : `Weekly digest: ${first ? periodName(week) : 'No data'}`;
  const lines = [
    `${periodName(week)}, in the time zone ${tz}.`,
    !first && 'No agent is within this channel’s environment, owners and workspaces.',
    ...parts.flatMap((part) => (isOne ? detailLines(part.review) : partLines(part, parts.length <= MOST_IN_FULL))),
    leftOut > 0 &&
      `Left out, to keep this short: ${formatCount(leftOut)} more with fewer agents. They may be below target.`,
  ];
  return {
    headline: plain(headline),
    lines: lines.flatMap((line) => (line ? plain(line) : [])),
    footer: 'The whole review',
    url: publicUrl + pathOf(facts, parts),
  };
}
