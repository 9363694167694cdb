import { groupBy, sum } from '@/lib/core/collections';
import { formatDuration } from '@/lib/core/duration';
import { formatCount } from '@/lib/core/text/count';
import { DAY, iso } from '@/lib/core/time';
import type { Factor, Incident } from './replies';
import { countNotBack, PAGING_FLAGS, PLIGHT_NAMES, PLIGHTS, SHORT } from './vocabulary';

/** "390 of 410 on release 1.8; 10 of 1,590 elsewhere" */
export function describeFactor({
  dimension,
  value,
  affected,
  population,
  affected_elsewhere,
  population_elsewhere,
}: Factor): string {
  const places: Record<string, string> = { workspace_id: 'in workspace ', release: 'on release ', host: 'on host ' };
  const place = places[dimension] ?? `with ${dimension.replace(/^labels\./, '')}=`;
  const elsewhere = `${formatCount(affected_elsewhere)} of ${formatCount(population_elsewhere)} elsewhere`;
  return `${formatCount(affected)} of ${formatCount(population)} ${place}${value}; ${elsewhere}`;
}

type Facts = Pick<Incident, 'size' | 'population' | 'plights' | 'status'> & {
  startedAt: number;
  /** For a message. A page shows times itself, in its reader's zone. */
  sentAt: number | undefined;
  /** How many of those that are gone are away, and how many have another owner. */
  away: number;
  moved: number;
  /** When the last of its agents' outages ended. */
  endedAt: number | undefined;
  /** One of its agents, by which an incident of one is named. */
  first: { agent_id: string; workspace_id: string } | undefined;
  /** Its agents' latest reasons. */
  reasons: { last_cause: string | null; count: number }[];
};

/** The cause that over half of its agents share, by the name that a notification may carry. */
function describeReason({ reasons, size }: Facts): string | undefined {
  for (const [name, alike] of groupBy(reasons, ({ last_cause }) => last_cause)) {
    const total = sum(alike, ({ count }) => count);
    if (name && total * 2 > size) return `${total === size ? 'Reason:' : 'Most common reason:'} ${name}.`;
  }
  return undefined;
}

function nameGone({ away, moved, plights }: Facts): string {
  const left = away > 0 ? 'stopped, retired or away' : PLIGHT_NAMES.gone;
  if (moved === 0) return left;
  return moved === plights.gone ? 'moved to another owner' : `${left}, or moved to another owner`;
}

/** For an incident whose agents are all back online, stopped or retired. */
function describeEnd(facts: Facts): string {
  const { size, startedAt, endedAt } = facts;
  const { back, gone } = facts.plights;
  const all = size === 1 ? 'The agent' : size === 2 ? 'Both agents' : `All ${formatCount(size)} agents`;
  const is = (count: number): string => (count === 1 ? 'is' : 'are');
  const stopped = `${gone === 1 ? 'was' : 'were'} ${nameGone(facts)}`;
  const outcome =
    gone === 0
      ? `${all} ${is(back)} back online.`
      : back === 0
        ? `${all} ${stopped}.`
        : `${formatCount(back)} of ${formatCount(size)} agents ${is(back)} back online, and ${formatCount(gone)} ${stopped}.`;
  return endedAt === undefined || endedAt <= startedAt
    ? outcome
    : `${outcome} The outage lasted ${formatDuration(endedAt - startedAt)}.`;
}

export function describeIncident(facts: Facts): Pick<Incident, 'title' | 'summary'> {
  const { size, population, plights, first, startedAt, sentAt } = facts;
  const offline = countNotBack(facts);
  const fleet = `of ${formatCount(Math.max(population, size))}`;
  // These are connected for some or all of the time.
  const failing = sum(PAGING_FLAGS, (flag) => plights[flag]);
  const ways = { offline: offline - plights.stalled - failing, stalled: plights.stalled, failing };
  const down = Object.entries(ways).flatMap(([way, count]) => (count > 0 ? way : []));
  const falls = { stalled: plights.stalled, 'went missing': plights.missing, 'kept failing': failing };
  const fell = Object.entries(falls).find(([, count]) => count === size)?.[0] ?? 'went offline';
  const title =
    size === 1 && first
      ? `${first.agent_id} ${fell} in ${first.workspace_id}`
      : `${formatCount(size)} ${fleet} agents ${fell}`;

  const began = iso(startedAt).slice(0, 16).replace('T', ' ');
  const since = sentAt === undefined ? '' : ` since ${sentAt - startedAt < DAY ? began.slice(11) : began} UTC`;
  const parts = PLIGHTS.filter((plight) => plights[plight] > 0).map(
    (plight) => `${formatCount(plights[plight])} ${plight === 'gone' ? nameGone(facts) : PLIGHT_NAMES[plight]}`,
  );
  const lead =
    offline > 0
      ? `${formatCount(offline)} ${fleet} agents ${down.join(' or ')}${since}: ${parts.join(', ')}.`
      : describeEnd(facts);
  const sentences = [
    lead,
    describeReason(facts),
    offline === 0 &&
      facts.status === 'open' &&
      'The incident resolves when every agent has been online or stopped for 2 minutes.',
  ];
  return { title, summary: sentences.filter(Boolean).join(' ') };
}

/** A member's cause, as a sentence names it. */
export function describeCause(cause: string): string {
  if (/^\d{3}$/.test(cause)) return `HTTP ${cause}`;
  return cause === SHORT ? 'a short pool' : cause.replace(/^other_(\w{6})$/, 'another error ($1)');
}

/** How an incident or a channel's part of it ended, unless all came back. */
export function describeResolution({
  resolution,
  closed_by,
}: Pick<Incident, 'resolution' | 'closed_by'>): string | undefined {
  if (resolution === 'closed') return `Closed by ${closed_by ?? 'hand'}. The problem may go on.`;
  if (resolution === 'rule_changed') return 'A rule was turned off or changed. The problem may go on.';
  return resolution === 'ended' ? 'It ended, but not everything came back.' : undefined;
}
