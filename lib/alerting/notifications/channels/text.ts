import { countNotBack, type Resolution } from '@/lib/alerting/incidents/vocabulary';
import { describeCause, describeFactor, describeResolution } from '@/lib/alerting/incidents/wording';
import { formatCount } from '@/lib/core/text/count';
import type { Digest, Message } from './kind';

type Incident = Message['incident'];

const LEADS: Record<Message['reason'], string> = {
  opened: '',
  changed: 'Update: ',
  reminder: 'Still open: ',
  new_cause: 'New cause: ',
  doubled: 'Doubled: ',
  unmuted: 'Mute ended: ',
  acknowledged: 'Acknowledged: ',
  resolved: 'Resolved: ',
  test: 'Test: ',
};
const ENDS: Record<Resolution, string> = {
  recovered: LEADS.resolved,
  ended: 'Ended: ',
  closed: 'Closed: ',
  rule_changed: 'Rule changed: ',
};
const NAMED = 8;
export const NAME_BYTES = 80;
const LINE_BYTES = 1000;

/** By bytes, which no way of counting characters exceeds. */
export function cut(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - Buffer.byteLength('…')));
  return `${text.slice(0, read)}…`;
}

/** Over the limit, the longest lines are cut, so that none is lost. */
export function joinWithin(lines: readonly string[], maxBytes: number, each = maxBytes): string {
  const text = lines.map((line) => cut(line, each)).join('\n');
  return Buffer.byteLength(text) <= maxBytes ? text : joinWithin(lines, maxBytes, Math.floor(each * 0.9));
}

/** One line, with nothing that turns the text around or that a reader's app makes into a link. */
export function plain(text: string): string {
  const line = text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ')
    .replace(/\p{Cs}/gu, '\ufffd')
    .replaceAll('://', '[:]//')
    .replace(/\b(www)\./gi, '$1[.]');
  return cut(line, LINE_BYTES);
}

/** For services that pass text on to chat and mail, where no escape of ours would survive. */
export const withoutMarkup = (text: string): string => text.replaceAll('<', '‹').replaceAll('>', '›');

/** Names an incident to a receiver. The time tells two installations apart, and outlives a change of address. */
export const incidentKey = ({ id, opened_at }: Incident): string => `rollcall-${id}-${Date.parse(opened_at)}`;

/** Few enough to go and look at, or all that is left of many. */
function nameStragglers({ status, stragglers, size, plights }: Incident): string | undefined {
  const notBack = countNotBack({ size, plights });
  if (status !== 'open' || stragglers.length === 0 || size === 1) return undefined;
  if (notBack > stragglers.length && notBack * 2 > size) return undefined;
  const names = stragglers.map(({ agent_id }) => cut(agent_id, NAME_BYTES)).join(', ');
  const more = notBack - stragglers.length;
  return `Waiting for: ${names}${more > 0 ? ` and ${formatCount(more)} more` : ''}.`;
}

const listOf = (names: string[], total = names.length): string =>
  names.slice(0, NAMED).join(', ') + (total > NAMED ? ` and ${formatCount(total - NAMED)} more` : '');
const nameCause = (cause: string): string => cut(describeCause(cause), NAME_BYTES);

/** An alert's title names its cause. */
function nameCauses({ kind, path, causes = [] }: Incident): string | undefined {
  if (kind !== 'agents' || path || causes.length === 0) return undefined;
  const names = causes.map(
    ({ cause, count }) => nameCause(cause) + (causes.length > 1 ? ` (${formatCount(count)})` : ''),
  );
  return `${causes.length > 1 ? 'Causes, earliest first' : 'Cause'}: ${listOf(names)}.`;
}

function nameUnsettled({ status, stragglers, unsettled }: Incident): string | undefined {
  if (status !== 'open' || stragglers.length === 0 || !unsettled) return undefined;
  if (unsettled.count === 0) return 'Before a restart: none of these agents is known to hold an unknown commit.';
  const names = unsettled.agents.map(({ agent_id }) => cut(agent_id, NAME_BYTES));
  return `Before a restart, check the unknown commits of ${listOf(names, unsettled.count)}.`;
}

export const SEE_COMMITS = 'See the unknown commits';

export interface Words {
  /** The title, and why this message comes. */
  headline: string;
  /** The title alone, for a receiver that shows the state itself. */
  title: string;
  factor: string | undefined;
  /** The summary, then the causes, the top factor, the stragglers and so on, where there are any. */
  lines: string[];
  /** The last of `lines`, if that is the link to the unknown commits. */
  commitsUrl?: string;
  footer: string;
}

const minuteOf = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

export function wordsOf(message: Message | Digest): Words {
  if (message.reason === 'digest') return { ...message, title: message.headline, factor: undefined };
  const { incident, reason, timestamp, resolvedSince, newCauses, url } = message;
  const { factors, acknowledged, owner, resolution = null, closed_by = null } = incident;
  const top = factors[0];
  const factor = top && plain(describeFactor({ ...top, value: cut(top.value, 2 * NAME_BYTES) }));
  const unsettled = nameUnsettled(incident);
  const lines = [
    resolvedSince &&
      `This message is late. The incident resolved at ${minuteOf(resolvedSince)}. What follows is from ${minuteOf(timestamp)}.`,
    describeResolution({ resolution, closed_by }),
    newCauses && `New: ${listOf(newCauses.map(nameCause))}.`,
    incident.summary,
    nameCauses(incident),
    factor && `Top factor: ${factor}.`,
    nameStragglers(incident),
    acknowledged && `Acknowledged by ${acknowledged.by}.`,
    unsettled,
  ];
  // Rollcall's own address, which stays a link.
  const commitsUrl = unsettled && incident.unsettled?.count ? `${url}#before-a-restart` : undefined;
  const lead = resolution ? ENDS[resolution] : LEADS[reason];
  const headline = plain((resolvedSince ? 'Already resolved: ' : lead) + incident.title);
  return {
    headline,
    title: reason === 'test' || resolvedSince ? headline : plain(incident.title),
    factor,
    lines: [...lines.flatMap((line) => (line ? plain(line) : [])), ...(commitsUrl ? [commitsUrl] : [])],
    commitsUrl,
    footer: plain(
      reason === 'test'
        ? 'A test from Rollcall'
        : `Incident ${incident.id} in ${incident.env}${owner ? `, for ${owner}` : ''}`,
    ),
  };
}
