import { isRecord } from '@/lib/core/collections';
import { isCode, isLabel } from '@/lib/core/text/code';
import { type Caller, hasRight } from './caller';

/** Stands in for a private diagnostic, so that a viewer knows there is one to ask about. */
export const HIDDEN = '[hidden from viewers]';

export const seesDiagnostics = (caller: Caller): boolean => hasRight(caller, 'respond') || caller.diagnostics === true;

/** The fields of an event that name something, and are shown as they are. */
export const NAME_FIELDS = [
  ...['event', 'time', 'id', 'workspace_id', 'agent_id', 'instance_id', 'host', 'service', 'release', 'outcome'],
  ...['item_id', 'operation', 'operation_id', 'correlation_id', 'attempt_id', 'user_id', 'commit_state'],
  ...['worker_version_id', 'worker_version_tag'],
];

/** Those that should hold codes, and are shown only where they do. */
export const CODE_FIELDS = ['error_type', 'error_code', 'failure_codes', 'continuation', 'labels', 'reason'];

const NUMBER_FIELDS = [
  ...['generation', 'interval_ms', 'http_status', 'latency_ms', 'queue_depth', 'attempt', 'attempts', 'retry_in_ms'],
  ...['controls_replayed', 'controls_dropped', 'duration_ms', 'exit_code', 'no_progress_ms'],
  ...['requested_count', 'succeeded_count', 'pending_count', 'failed_count'],
];

/** Outside events, the fields that may hold more than a code. Any other text in a reply is hidden. */
const PUBLIC_TEXT = new Set([
  ...NAME_FIELDS,
  ...['ref', 'commit_id', 'name', 'key_name', 'workspaces', 'releases', 'hosts', 'services', 'environments', 'env'],
  // Written by people on the team.
  ...[
    'note',
    'by',
    'text',
    'group',
    'groups',
    'short_pools',
    'missed',
    'owner',
    'owners',
    'expect',
    'cron',
    'repeating',
  ],
  // Written by Rollcall.
  ...['title', 'label', 'summary', 'steps', 'among', 'cost', 'path', 'tz', 'next_cursor', 'fingerprint'],
]);

const ALWAYS_PRIVATE = new Set(['message', 'error_message', 'error_stack']);
const INSTANT = /^[+-]?\d{4,6}-\d\d-\d\dT[\d:.]{8,12}Z$/;

const hide = (value: unknown): unknown =>
  value === null || value === '' || typeof value === 'boolean' ? value : HIDDEN;

/** A field's name is a sender's text too. */
const mapFields = (from: Record<string, unknown>, map: (name: string, value: unknown) => unknown): unknown =>
  Object.fromEntries(
    Object.entries(from).map(([name, value]) => (isCode(name) ? [name, map(name, value)] : [HIDDEN, HIDDEN])),
  );

const labelsOnly = (labels: Record<string, unknown>): unknown =>
  Object.fromEntries(
    Object.entries(labels).map(([name, value]) =>
      isLabel(name) ? [name, typeof value === 'string' && isLabel(value) ? value : codesOnly(value)] : [HIDDEN, HIDDEN],
    ),
  );

function codesOnly(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(codesOnly);
  if (isRecord(value)) return mapFields(value, (_, field) => codesOnly(field));
  return typeof value !== 'string' || isCode(value) ? value : hide(value);
}

function concealEntry(entry: unknown): unknown {
  if (!isRecord(entry)) return hide(entry);
  return mapFields(entry, (name, value) =>
    name === 'commit_id' ? value : name === 'state' ? codesOnly(value) : hide(value),
  );
}

function concealEventField(name: string, value: unknown): unknown {
  if (NAME_FIELDS.includes(name) && typeof value !== 'object') return value;
  if (NUMBER_FIELDS.includes(name) && typeof value === 'number') return value;
  if (name === 'labels' && isRecord(value)) return labelsOnly(value);
  if (name === 'recovery' && Array.isArray(value)) return value.map(concealEntry);
  // Which fields could not be read is no secret. Text that stood in them may be anything.
  if (name === 'unread' && isRecord(value))
    return mapFields(value, (field, unread) =>
      NUMBER_FIELDS.includes(field) && typeof unread === 'number' ? unread : hide(unread),
    );
  return CODE_FIELDS.includes(name) ? codesOnly(value) : hide(value);
}

function concealText(text: string, name: string, owner: Record<string, unknown>): unknown {
  if (ALWAYS_PRIVATE.has(name)) return hide(text);
  if (name === 'title' && 'fingerprint' in owner) return text === owner.label ? text : `${owner.label}: ${HIDDEN}`;
  // Rollcall's own words: the reason for a verdict, and the fields that a sender should add.
  if ((name === 'reason' && 'verdict' in owner) || (name === 'field' && 'cost' in owner)) return text;
  if ((name === 'from' || name === 'to') && 'next_window' in owner) return text;
  // An incident's cause is made for notifications, which carry nothing private.
  if (name === 'cause' && 'first_at' in owner) return text;
  // A factor that is no label is a host, a workspace or a release.
  if (name === 'value' && NAME_FIELDS.includes(String(owner.dimension))) return text;
  // A label, in a factor or a mute.
  if ((name === 'dimension' || name === 'value') && isLabel(text)) return text;
  return PUBLIC_TEXT.has(name) || INSTANT.test(text) ? text : codesOnly(text);
}

function walk(value: unknown, name = '', owner: Record<string, unknown> = {}): unknown {
  if (typeof value === 'string') return concealText(value, name, owner);
  if (Array.isArray(value)) return value.map((item) => walk(item, name, owner));
  if (!isRecord(value)) return value;
  if (name === 'labels') return labelsOnly(value);
  if ('event' in value && 'workspace_id' in value && 'time' in value) return mapFields(value, concealEventField);
  return mapFields(value, (key, field) => walk(field, key, value));
}

/** A reply as this caller may see it. It shows only what is listed here, so a new route or field starts out safe. */
export const conceal = <Reply>(caller: Caller, reply: Reply): Reply =>
  seesDiagnostics(caller) ? reply : (walk(reply) as Reply);
