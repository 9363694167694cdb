import { type SQL, sql } from 'drizzle-orm';
import { all, array, contains } from '@/db/sql';
import { CODE_FIELDS, NAME_FIELDS } from '@/lib/access/auth/diagnostics';
import {
  anyOf,
  includesTerm,
  isPublicCode,
  isPublicLabel,
  publicReason,
  type Search,
  termsOf,
} from '@/lib/agents/liveness/agent-search';
import { EVENT_LABELS, outcomeLabel, SUMMARY_PARTS, type SummaryPart } from '@/lib/events/summary';
import { EVENT_NAMES, type EventName, OUTCOMES } from '@/lib/events/vocabulary';

/** Where a table keeps what an event's row shows. */
export interface Source {
  names: readonly EventName[];
  event: SQL;
  outcome: SQL;
  agentAndWorkspace: SQL;
  /** All fields, and those that viewers see, as JSON spells them. */
  text: SQL;
  publicText: SQL;
  /** One field as `json`. */
  field: (name: string) => SQL;
}

/** What `conceal` shows of these fields, as JSON spells it. A list keeps its commas, and a label its name. */
const publicText = (fields: SQL): SQL => sql`(select string_agg(case
    when key = any(${array(NAME_FIELDS, 'text')}) then case when json_typeof(value) not in ('object', 'array') then value::text end
    when json_typeof(value) = 'object' then (select string_agg(concat(to_json(name), ':', to_json(code)), ',')
      from json_each_text(value) label(name, code) where ${isPublicLabel(sql`name`, sql`code`)})
    when json_typeof(value) = 'array' then (select string_agg(to_json(code)::text, ',')
      from json_array_elements_text(value) code where ${isPublicCode(sql`code`)})
    when ${isPublicCode(sql`value #>> '{}'`)} then value::text end, chr(10))
  from json_each(${fields}::json) where key = any(${array([...NAME_FIELDS, ...CODE_FIELDS], 'text')}))`;

const PROFILE_TEXT = sql`concat(to_json(a.workspace_id), to_json(a.agent_id), p.fields)`;

/** For `signals s`, joined to `agents a` and `profiles p`. The places in `rest` are those of `packSignal`. */
export const HEARTBEATS: Source = {
  names: ['heartbeat'],
  event: sql`'heartbeat'`,
  outcome: sql`p.outcome`,
  agentAndWorkspace: sql`concat(a.agent_id, ' ', a.workspace_id)`,
  text: sql`concat(${PROFILE_TEXT}, chr(31), s.rest)`,
  publicText: sql`concat_ws(chr(10), to_json(a.workspace_id), to_json(a.agent_id), ${publicText(sql`p.fields`)}, s.rest::json -> 0,
    ${publicReason(sql`s.rest::json #>> '{3,reason}'`)})`,
  field: (name) => (name === 'latency_ms' ? sql`s.rest::json -> 1` : sql`p.fields::json -> ${name}::text`),
};

// A heartbeat holds a term only if one of these two halves does. The first is asked once a day, and the second needs no join.

/** A condition on `agents a` and `profiles p`. */
export function profileHolds(term: string): SQL {
  const field = (name: string): SQL => (name === 'latency_ms' ? sql`null::json` : HEARTBEATS.field(name));
  // Spelling the names as JSON is most of the cost, and matters only to a term that JSON would escape.
  const text = /["\\\p{Cc}]/u.test(term) ? PROFILE_TEXT : sql`a.workspace_id || '"' || a.agent_id || p.fields`;
  return matchesEvent({ ...HEARTBEATS, text, field }, { q: term });
}

/** A condition on `signals s`. */
export function restHolds(term: string): SQL {
  const parts = SUMMARY_PARTS.heartbeat.filter((part) => part.field === 'latency_ms' && maySay(part, term));
  return anyOf([inJson(sql`s.rest`, term), ...parts.map((part) => says(HEARTBEATS, part, term))]);
}

/** For `events`. */
export const OTHER_EVENTS: Source = {
  names: EVENT_NAMES.filter((name) => name !== 'heartbeat'),
  event: sql`event`,
  outcome: sql`outcome`,
  agentAndWorkspace: sql`concat_ws(' ', agent_id, workspace_id)`,
  text: sql`body`,
  publicText: publicText(sql`body`),
  field: (name) => sql`body::json -> ${name}::text`,
};

/** A condition: the text is in one of the event's fields, or in the words that its row puts around them. */
export function matchesEvent(source: Source, { q, publicOnly }: Search): SQL {
  return all(
    ...termsOf(q).map((term) =>
      anyOf([
        all(inJson(source.text, term), publicOnly ? inJson(source.publicText, term) : undefined),
        term.includes(' ') && contains(source.agentAndWorkspace, term),
        ...source.names.map((name) => sql`${source.event} = ${name}::text and ${inOwnWords(source, name, term)}`),
      ]),
    ),
  );
}

/** A row shows any white space as one space, and a list with commas. */
function inJson(json: SQL, term: string): SQL | undefined {
  const words = term.split(/\s+/).map((word) => JSON.stringify(word).slice(1, -1));
  if (words.length === 1) return contains(json, words[0]);
  const pattern = words
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join(' ')
    .replace(/,? /g, (gap) => `(?:${gap.trim()}(?:\\s|\\\\[nrt])+${gap === ' ' ? '' : '|","'})`);
  return all(contains(json, words[0]?.replace(/,$/, '')), sql`${json} ~* ${pattern}`);
}

function inOwnWords(source: Source, name: EventName, term: string): SQL {
  if (includesTerm(EVENT_LABELS[name], term)) return sql`true`;
  const outcomes = OUTCOMES[name].filter((outcome) => includesTerm(outcomeLabel(outcome), term));
  return anyOf([
    outcomes.length > 0 && sql`${source.outcome} = any(${array(outcomes, 'text')})`,
    ...SUMMARY_PARTS[name].map((part) => maySay(part, term) && says(source, part, term)),
  ]);
}

/** Saying a part means parsing each row's JSON, so it is done only for a term that could be in it. */
function maySay({ words, grouped }: SummaryPart, term: string): boolean {
  if (!words || (grouped && /\d{4}/.test(term))) return false;
  if (words.includes('#')) return includesTerm(words, term.replace(/\d[\d,]*/g, '#'));
  const [before = ''] = words.split('$');
  const start = term.replace(/ .*/s, ' ').toLowerCase();
  return before.includes(start);
}

/** A number that is not rounded is said as JSON spells it, which is quicker to look for. */
function says(source: Source, part: SummaryPart, term: string): SQL {
  const digits = part.words?.includes('#') && !part.grouped ? /\d+/.exec(term)?.[0] : undefined;
  return all(contains(source.text, digits), contains(say(part, source.field(part.field)), term));
}

/** The part as `summarise` writes it. Viewers see its numbers, names and codes. */
function say({ field, words = '', grouped, only, except }: SummaryPart, json: SQL): SQL {
  const text = sql`(${json} #>> '{}')`;
  const shown = all(
    anyOf([
      sql`json_typeof(${json}) = 'number'`,
      NAME_FIELDS.includes(field) && sql`true`,
      CODE_FIELDS.includes(field) && isPublicCode(text),
    ]),
    only ? sql`${text} = ${only}` : undefined,
    except ? sql`${text} <> ${except}` : undefined,
  );
  const value = grouped ? sql`to_char(round(${text}::numeric), 'FM999,999,999,999,990')` : text;
  const [before, after] = words.split(/[#$]/);
  return sql`case when ${shown} then ${before}::text || ${value} || ${after}::text end`;
}
