import { DateTime } from 'luxon';
import type { Incident, IncidentDetail, ReasonCount } from '@/lib/alerting/incidents/replies';
import { LOG_WORDS } from '@/lib/alerting/incidents/vocabulary';
import { describeCause, describeFactor, describeResolution } from '@/lib/alerting/incidents/wording';
import { isPage } from '@/lib/alerting/notifications/reasons';
import type { Delivery } from '@/lib/alerting/notifications/replies';
import type { IncidentCost } from '@/lib/analysis/availability/incident-cost';
import { formatLost } from '@/lib/analysis/availability/wording';
import { formatDuration } from '@/lib/core/duration';
import { formatCount } from '@/lib/core/text/count';
import { literal, prose, row } from '@/lib/core/text/markdown';

const CAUSES_TIMED = 5;
const PAGES_TIMED = 20;

export interface WriteUpFacts {
  detail: IncidentDetail;
  cost: IncidentCost;
  /** Oldest first. */
  deliveries: Delivery[];
  url: string;
  tz: string;
}

type Clock = (time: string) => string;
type Block = string | false | undefined;

const list = (items: Block[]): string => items.flatMap((item) => (item ? `- ${item}` : [])).join('\n');
const table = (head: string[], rows: string[][]): string => [head, head.map(() => '---'), ...rows].map(row).join('\n');
const between = (from: string, to: string): string => formatDuration(Date.parse(to) - Date.parse(from));
const agents = (count: number): string => `${formatCount(count)} ${count === 1 ? 'agent' : 'agents'}`;
/** The cause of any other alert is an id, and its summary says more. */
const causesOf = ({ kind, causes }: Incident): Incident['causes'] => (kind === 'agents' ? causes : []);

function impact({ detail: { incident, log }, cost }: WriteUpFacts): string {
  const { summary, started_at, opened_at, resolved_at } = incident;
  const acknowledged = log.find(({ kind }) => kind === 'acknowledged');
  return list([
    `Summary: ${prose(summary)}`,
    resolved_at ? `From the start until it was resolved: ${between(started_at, resolved_at)}.` : 'It is still open.',
    prose(describeResolution(incident) ?? ''),
    acknowledged ? `Acknowledged ${between(opened_at, acknowledged.time)} after it opened.` : 'Nobody acknowledged it.',
    cost.down_ms > 0 && `Agent-time lost: ${formatLost(cost.down_ms)}.`,
  ]);
}

function timeline({ detail: { incident, log }, deliveries }: WriteUpFacts, clock: Clock): Block[] {
  const pages = deliveries.filter(({ reason }) => reason !== 'digest' && isPage(reason));
  const outcomes = { delivered: 'Paged', pending: 'Not yet delivered: a page to', failed: 'Failed: a page to' };
  const entries = [
    { time: incident.started_at, text: 'The trouble began' },
    ...causesOf(incident)
      .slice(0, CAUSES_TIMED)
      .map(({ cause, first_at }) => ({ time: first_at, text: `First seen: ${prose(describeCause(cause))}` })),
    ...log.map(({ time, kind, by, text }) => ({
      time,
      text: `${LOG_WORDS[kind]}${by ? ` by ${prose(by)}` : ''}${text && kind !== 'note' ? `: ${prose(text)}` : ''}`,
    })),
    ...pages.slice(0, PAGES_TIMED).map(({ channel, status, created_at, finished_at }) => ({
      time: finished_at ?? created_at,
      text: `${outcomes[status]} ${literal(channel.name)}`,
    })),
  ].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  return [
    table(
      ['Time', 'Event'],
      entries.map(({ time, text }) => [clock(time), text]),
    ),
    pages.length > PAGES_TIMED && `Only the first ${PAGES_TIMED} pages are listed.`,
  ];
}

function reasonsLine(name: string, reasons: ReasonCount[]): Block {
  const named = reasons.flatMap(({ reason, http_status, count }) => {
    const words = [http_status && `HTTP ${http_status}`, reason && literal(reason)].filter(Boolean).join(' ');
    return words ? `${words} (${agents(count)})` : [];
  });
  return named.length > 0 && `${name}: ${named.join('; ')}`;
}

function causes({ detail: { incident, first_reasons, latest_reasons } }: WriteUpFacts, clock: Clock): Block[] {
  const rows = causesOf(incident).map(({ cause, count, first_at }) => [
    prose(describeCause(cause)),
    formatCount(count),
    clock(first_at),
  ]);
  if (rows.length === 0) return ['Rollcall knows no more than the summary says.'];
  return [
    table(['Cause, earliest first', 'Count', 'First seen'], rows),
    list([reasonsLine('First reported', first_reasons), reasonsLine('Last reported', latest_reasons)]),
  ];
}

function shared({ kind, path, factors }: Incident): Block[] {
  if (kind !== 'agents' || path) return [];
  const lines = factors.map((factor) => prose(describeFactor(factor)));
  return ['## What the agents shared', list(lines) || 'Nothing set them apart from the other agents.'];
}

function notes({ log }: IncidentDetail, clock: Clock): Block[] {
  const written = log.filter(({ kind }) => kind === 'note');
  if (written.length === 0) return ['None.'];
  return written.flatMap(({ time, by, text }) => [
    `${clock(time)}${by ? `, by ${prose(by)}` : ''}:`,
    (text ?? '')
      .split(/[\r\n]+/)
      .map((line) => `> ${prose(line)}`)
      .join('\n>\n'),
  ]);
}

function budget({ budgets, catching_up }: IncidentCost): Block[] {
  const percent = (share: number): string => (share < 0.001 ? 'under 0.1%' : `${(share * 100).toFixed(1)}%`);
  const rows = budgets.map(({ group, target, down_ms, share }) => [
    literal(group),
    `${target}%`,
    formatLost(down_ms),
    percent(share),
  ]);
  return [
    rows.length === 0 && 'No group with a target lost time in this incident.',
    rows.length > 0 && table(['Group', 'Target', 'Time lost', 'Share of its budget'], rows),
    rows.length > 0 &&
      'A budget is the down time that the target allowed in the observed part of the 30 days up to the incident’s end.',
    catching_up && 'History is still catching up, so these figures may change.',
  ];
}

export function writeUpMarkdown(facts: WriteUpFacts): string {
  const { detail, cost, url, tz } = facts;
  const { id, title, env, owner } = detail.incident;
  // With the offset, since a clock that is put back shows an hour twice.
  const clock: Clock = (time) =>
    DateTime.fromISO(time, { zone: tz, locale: 'en-US' }).toFormat('d LLL yyyy, HH:mm:ss ZZZZ');
  const blocks = [
    `# Incident ${id}: ${prose(title)}`,
    `Environment ${literal(env)}${owner ? `, owner ${literal(owner)}` : ''}. Times are in ${tz}. [Open in Rollcall](<${url}>)`,
    ...['## Impact', impact(facts)],
    ...['## Timeline', ...timeline(facts, clock)],
    ...['## Causes', ...causes(facts, clock)],
    ...shared(detail.incident),
    ...['## Notes', ...notes(detail, clock)],
    ...['## Budget spent', ...budget(cost)],
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
