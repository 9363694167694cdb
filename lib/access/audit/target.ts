import { isRecord } from '@/lib/core/collections';

export type Target = Record<string, string>;

/** The only text that is logged. A field that is not named here, such as a URL, a handle or a note, never is. */
const NAMING = new Set([
  ...['id', 'name', 'email', 'kind', 'role', 'previous_role', 'env', 'workspace_id', 'agent_id', 'fingerprint'],
  ...['release', 'ref', 'result', 'outcome', 'starts_at', 'ends_at', 'environment', 'group_wait_s', 'changed'],
  ...['group', 'owner', 'incident_id', 'escalate_after_s'],
]);
const MOST_AGENTS = 10;
const LONGEST = 500;

/** A threshold, say: a switch and figures, with no text in which a secret could be. */
const isRule = (value: unknown): boolean =>
  isRecord(value) &&
  'enabled' in value &&
  Object.values(value).every((part) => ['number', 'boolean'].includes(typeof part));

function nameAgents(agents: unknown[]): string {
  const names = agents.slice(0, MOST_AGENTS).filter(isRecord);
  const rest = agents.length - names.length;
  const listed = names.map(({ workspace_id, agent_id }) => `${workspace_id}/${agent_id}`).join(', ');
  return rest > 0 ? `${agents.length} in total: ${listed}, …` : listed;
}

/** What a write was about: the names in its path, body and reply, and the switches in its body. */
export function targetOf(params: Record<string, string>, body: unknown, reply?: unknown): Target {
  const sent = isRecord(body) ? body : {};
  const target: Target = {};
  const keep = (field: string, value: unknown): void => {
    target[field] = String(value).slice(0, LONGEST).replaceAll('\0', '').toWellFormed();
  };
  for (const [field, value] of Object.entries({ ...sent, ...(isRecord(reply) ? reply : {}), ...params })) {
    if (NAMING.has(field) && (typeof value === 'string' || typeof value === 'number')) keep(field, value);
  }
  for (const [field, value] of Object.entries(sent)) if (typeof value === 'boolean') keep(field, value);
  for (const [field, rule] of Object.entries(sent)) if (isRule(rule)) keep(field, JSON.stringify(rule));
  if (Array.isArray(sent.agents)) keep('agents', nameAgents(sent.agents));
  if (isRecord(sent.label)) keep('label', `${sent.label.name}=${sent.label.value}`);
  return target;
}
