import { formatCount } from '@/components/data/format';
import { KIND_WORDS } from '@/components/shared/alerting/kind-words';
import type { Gap } from '@/lib/alerting/notifications/replies';

/** "Agents offline in the group crawlers (owner search), only in team-a, team-b" */
export function describeGap({ kind, group, owner, workspaces }: Gap): string {
  const whose = group === null ? ' in no group' : ` in the group ${group} (${owner ? `owner ${owner}` : 'no owner'})`;
  const what = KIND_WORDS[kind].name + (kind === 'agents' ? whose : '');
  if (!workspaces) return what;
  const more = workspaces.count - workspaces.names.length;
  return `${what}, only in ${workspaces.names.join(', ')}${more > 0 ? ` and ${formatCount(more)} more` : ''}`;
}
