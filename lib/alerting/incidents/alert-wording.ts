import { formatCount } from '@/lib/core/text/count';
import type { IncidentKind } from './vocabulary';

const NAMED = 3;

const SEVERAL: Record<IncidentKind, { title: (count: string) => string; path: string }> = {
  agents: { title: (count) => `${count} pools have too few agents online`, path: '/groups' },
  session_opens: { title: () => 'Session opens are not recovering', path: '/workspaces' },
  operations: { title: () => 'Operations are failing', path: '/workspaces' },
  defect: { title: (count) => `${count} new or regressed defects`, path: '/failures' },
  need: { title: (count) => `${count} items need a manual check`, path: '/needs' },
  quiet_sender: { title: (count) => `${count} senders have stopped sending events`, path: '/connect' },
  overload: { title: () => 'Rollcall is refusing events', path: '/connect' },
};

interface Held {
  workspace_id: string;
  title: string;
  summary: string;
  path: string;
}

/** How many distinct ones there are in all. `open` counts subjects. */
type Totals = Record<'subjects' | 'open' | 'workspaces' | 'titles', number>;

interface Words extends Omit<Held, 'workspace_id'> {
  size: number;
  workspaceId: string | null;
}

/** An incident's words, from the first of the alerts that it has held, with what is still open first. */
export function describeAlerts(kind: IncidentKind, held: readonly [Held, ...Held[]], total: Totals): Words {
  const some = (field: keyof Held, count: number, separator: string): string => {
    const names = [...new Set(held.map((one) => one[field]))].filter(Boolean).slice(0, NAMED);
    return names.join(separator) + (count > names.length ? ` and ${formatCount(count - names.length)} more` : '');
  };
  const [first] = held;
  const { subjects: size, open } = total;
  const isWide = total.workspaces > 1;
  const workspaceId = isWide ? null : first.workspace_id || null;
  const within = isWide ? ` in ${formatCount(total.workspaces)} workspaces` : workspaceId ? ` in ${workspaceId}` : '';
  const place = kind === 'agents' ? '' : within;
  const where = isWide && `In ${some('workspace_id', total.workspaces, ', ')}.`;
  const say = (...sentences: (string | false)[]): string => sentences.filter(Boolean).join(' ');
  if (size === 1)
    return { size, workspaceId, title: first.title + place, summary: say(first.summary, where), path: first.path };

  const isRate = kind === 'operations' || kind === 'session_opens';
  const what = isRate ? `${first.workspace_id}: ${first.summary}` : `${some('title', total.titles, '; ')}.`;
  return {
    size,
    workspaceId,
    title: SEVERAL[kind].title(formatCount(size)) + place,
    path: SEVERAL[kind].path,
    summary: say(open > 0 && open < size && `Still open: ${formatCount(open)} of ${formatCount(size)}.`, where, what),
  };
}
