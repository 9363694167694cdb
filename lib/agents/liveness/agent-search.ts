import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, array, contains } from '@/db/sql';
import { CODE, LABEL } from '@/lib/core/text/code';
import { hasFlag, ofOpenOutage } from './agent-view';
import { STATE_TRAITS, STATES } from './states';
import { FLAG_NAMES, FLAGS, SILENT_CAUSE } from './vocabulary';

export interface Search {
  q?: string;
  /** Passes over private diagnostics, which could otherwise be guessed a letter at a time. */
  publicOnly?: boolean;
}

/** Pages join the parts of a row with a middle dot. Each part is looked for by itself. */
export const termsOf = (q = ''): string[] => {
  const terms = q.split('·').flatMap((term) => term.trim() || []);
  return terms.length > 0 || q.trim() === '' ? terms : [q.trim()];
};

export const includesTerm = (text: string, term: string): boolean => text.toLowerCase().includes(term.toLowerCase());

export const anyOf = (conditions: (SQL | undefined | false)[]): SQL =>
  sql`(${sql.join([sql`false`, ...conditions.flatMap((condition) => (condition ? [sql`(${condition})`] : []))], sql` or `)})`;

/** A condition: viewers see this text. */
export const isPublicCode = (text: SQL): SQL => sql`${text} ~ ${CODE.source}::text`;

/** The same for a label. */
export const isPublicLabel = (name: SQL, value: SQL): SQL =>
  sql`${name} ~ ${LABEL.source}::text and ${value} ~ ${LABEL.source}::text`;

/** A reason if viewers see it, else null. */
export const publicReason = (reason: SQL): SQL => sql`case when ${isPublicCode(reason)} then ${reason} end`;

const labelsText = (publicOnly = false): SQL =>
  sql`(select string_agg(concat(key, '=', value, chr(10), key, ' ', value), chr(10)) from json_each_text(labels::json)
    where ${publicOnly ? isPublicLabel(sql`key`, sql`value`) : sql`true`})`;

/** As `contains`. Lowering only ASCII letters is much quicker, and enough for a term that has no others. */
const holds = (text: SQL, term: string): SQL | undefined =>
  /^[ -~]+$/.test(term) ? sql`strpos(lower(${text} collate "C"), ${term.toLowerCase()}) > 0` : contains(text, term);

/** The longest word of a term, as JSON spells it. Labels that lack it need not be parsed. */
const wordInJson = (term: string): string =>
  JSON.stringify(term.split(/[= \n]/).reduce((longest, word) => (word.length > longest.length ? word : longest))).slice(
    1,
    -1,
  );

/** A condition on a row of `agentsAt`: its names, labels, cause, state or flags hold the text, as pages or the API spell them. */
export function matchesAgent(env: string, { q, publicOnly }: Search, now: number): SQL {
  const reason = publicOnly ? publicReason(sql`last_reason`) : sql`last_reason`;
  const cause = sql`concat_ws(chr(10), 'HTTP ' || last_http_status, ${reason})`;
  // Asked once, it spares a look-up for each agent that is down.
  const isSomeCause = (term: string): SQL => sql`exists (select from (
    select distinct last_http_status, last_reason from outages where env = ${env} and ended_at is null offset 0) causes
    where ${contains(cause, term)})`;
  const namesNoCause = sql`${ofOpenOutage(sql`coalesce(last_reason, last_http_status::text)`)} is null`;
  return all(
    ...termsOf(q).map((term) => {
      const fits = (...names: string[]): boolean => names.some((name) => includesTerm(name, term));
      const states = STATES.filter((state) => fits(state, STATE_TRAITS[state].name));
      return anyOf([
        holds(sql`concat_ws(' ', agent_id, workspace_id, host, release, service, group_name, owner)`, term),
        states.length > 0 && sql`state = any(${array(states, 'text')})`,
        ...FLAGS.filter((flag) => fits(flag, FLAG_NAMES[flag])).map((flag) => hasFlag(flag, now)),
        sql`case when stuck_at is not null and ${isSomeCause(term)} then ${contains(ofOpenOutage(cause), term)} end`,
        fits(SILENT_CAUSE) && sql`state = 'silent' and ${namesNoCause}`,
        all(holds(sql`labels`, wordInJson(term)), contains(labelsText(publicOnly), term)),
      ]);
    }),
  );
}

export const labelFilter = z
  .string()
  .max(800)
  .regex(/^[^=]+=/, 'Write it as name=value')
  .optional()
  .describe('As `name=value`.');

/** A condition on an agent, for `name=value`. */
export function hasLabel(label: string | undefined, { publicOnly }: Search): SQL | undefined {
  if (label === undefined) return undefined;
  const [name = '', ...rest] = label.split('=');
  const value = rest.join('=');
  if (publicOnly && !(LABEL.test(name) && LABEL.test(value))) return sql`false`;
  // Quotes within a text are escaped, so a pair is found without parsing, unless its name could pass for punctuation.
  const pair = `${JSON.stringify(name)}:${JSON.stringify(value)}`;
  const hasPair = sql`strpos(labels, ${`{${pair}`}) = 1 or strpos(labels, ${`,${pair}`}) > 0`;
  return /^\w/.test(name) ? hasPair : sql`labels::json ->> ${name}::text = ${value}`;
}
