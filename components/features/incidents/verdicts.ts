import { formatCount, plural } from '@/components/data/format';
import { type Frame, isUnobserved } from '@/components/shared/charts/slots';
import type { Incident, IncidentDetail } from '@/lib/alerting/incidents/replies';
import { PAGING_FLAGS } from '@/lib/alerting/incidents/vocabulary';
import { sum } from '@/lib/core/collections';
import { formatDuration } from '@/lib/core/duration';
import { ceilTo, MINUTE } from '@/lib/core/time';
import type { Verdict } from './answer';

const LATELY = 5 * MINUTE;

/** Silence alone can be a fault on the way to Rollcall. An agent that reports its own failure cannot. */
export function judgeReality({ incident, evidence }: IncidentDetail, stale: boolean): Verdict {
  const { observing, others, others_reporting } = evidence;
  const { gave_up, not_retrying, retrying, failed, stalled, silent, missing } = incident.plights;
  const flagged = sum(PAGING_FLAGS, (flag) => incident.plights[flag]);
  const speaking = gave_up + not_retrying + retrying + failed + stalled + flagged;
  if (!observing) return { lead: 'Unknown.', tone: 'warn', detail: 'Rollcall is not observing at the moment.' };
  if (stale) return { lead: 'Unknown.', tone: 'warn', detail: 'This page is out of date.' };
  if (others_reporting * 2 > others) return { lead: 'Yes.', detail: 'Most other agents are still reporting.' };
  if (speaking > 0) return { lead: 'Yes.', detail: `The failure is reported by ${plural(speaking, 'agent')}.` };
  if (silent + missing === 0)
    return { lead: 'Not any more.', detail: 'No agent in this incident is failing or silent now.' };
  const detail = 'Few or no other agents are reporting to Rollcall. Check the network and the ingest key first.';
  return { lead: 'Maybe not.', tone: 'warn', detail };
}

export function judgeRecovery(incident: Incident, frame: Frame<{ dropped: number; returned: number }>): Verdict {
  const { back, gone } = incident.plights;
  if (incident.status === 'resolved' || back + gone === incident.size) {
    const lead = incident.status === 'resolved' ? 'The incident is resolved.' : 'No agent is offline now.';
    return { lead, detail: `${formatCount(back)} back online, ${formatCount(gone)} stopped or retired.` };
  }
  const lately = frame.slots.filter(({ to }) => to > frame.to - LATELY);
  if (lately.every(isUnobserved))
    return { lead: 'Unknown.', tone: 'warn', detail: 'Rollcall was not observing in the last few minutes.' };
  const returned = sum(lately, ({ row }) => row.returned);
  const dropped = sum(lately, ({ row }) => row.dropped);
  // Whole buckets are counted, so the span is theirs.
  const span = formatDuration(ceilTo(frame.to - (lately[0]?.from ?? frame.to), MINUTE));
  const moves =
    returned + dropped === 0
      ? 'No reconnects or disconnects'
      : `${plural(returned, 'reconnect')} and ${plural(dropped, 'disconnect')}`;
  const detail = `${moves} in the last ${span}.`;
  const progress = `${formatCount(back)} of ${formatCount(incident.size)} back online.`;
  if (returned === 0) return { lead: 'No.', tone: 'danger', detail: `${detail}${back > 0 ? ` ${progress}` : ''}` };
  // Every agent disconnected once to join the incident, so only further disconnects show flapping.
  const during = frame.slots.filter(({ to }) => to > Date.parse(incident.started_at));
  const again = Math.min(dropped, sum(during, ({ row }) => row.dropped) - incident.size);
  if (again * 2 >= returned) return { lead: 'No, agents are flapping.', tone: 'warn', detail };
  return { lead: 'Partly.', detail: `${detail} ${progress}` };
}
