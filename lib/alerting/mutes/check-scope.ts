import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Db, hasRows, row } from '@/db/sql';
import { workspacesOf } from '@/lib/analysis/search/known-values';
import { invalidField } from '@/lib/core/api/problem';
import { muteFits } from './covers';
import type { MutePreview, MuteScope } from './replies';

/** What people type when they mean several names. */
const SEVERAL = /[,;\n*]/;

/** An environment exists once it has a key, a group or any data. */
export async function environmentExists(db: Db, env: string): Promise<boolean> {
  const sources = ['keys', 'groups', 'senders', 'agents', 'rollups'].map(
    (table) => sql`exists (select from ${sql.identifier(table)} where env = ${env})`,
  );
  return env === 'production' || hasRows(db, sql`select where ${sql.join(sources, sql` or `)}`);
}

/**
 * Trims each name, unless something really has that name, and refuses a scope that can never match. An unknown
 * workspace, agent, label or release passes, since a mute may be made before a rollout.
 */
export async function tidyScope(db: Db, env: string, given: MuteScope): Promise<MuteScope> {
  const from = (table: string, value: SQL): SQL =>
    sql`select ${value} from ${sql.identifier(table)} where env = ${env}`;
  const isAmong = (known: SQL, name: string): Promise<boolean> =>
    hasRows(db, sql`select from (${known}) known(name) where name = ${name} limit 1`);

  async function tidy(field: string, text: string, known: SQL): Promise<string> {
    const name = text.trim();
    if (name !== text && (await isAmong(known, text))) return text;
    if (name === '' && field !== 'label.value') throw invalidField(field, 'Must not be blank.');
    const isListed = field === 'group' || field === 'owner';
    if (!(isListed || SEVERAL.test(name)) || (await isAmong(known, name))) return name;
    if (SEVERAL.test(name))
      throw invalidField(field, 'A mute takes one exact name, with no list or wildcard. Make one mute for each.');
    throw invalidField(field, `No group in ${env} has the ${field === 'group' ? 'name' : field} “${name}”.`);
  }

  if (!(await environmentExists(db, env)))
    throw invalidField('env', `There is no environment “${env}”. It has no key and no data.`);
  const scope = { ...given };
  const names = [
    ['workspace_id', workspacesOf(env)],
    ['agent_id', from('agents', sql`agent_id`)],
    ['release', from('releases', sql`release`)],
    ['group', from('groups', sql`name`)],
    ['owner', from('groups', sql`owner`)],
  ] as const;
  for (const [field, known] of names) {
    const text = given[field];
    if (text !== null) scope[field] = await tidy(field, text, known);
  }
  if (given.label) {
    const name = await tidy('label.name', given.label.name, from('agents', sql`json_object_keys(labels::json)`));
    const value = await tidy('label.value', given.label.value, from('agents', sql`labels::json ->> ${name}::text`));
    scope.label = { name, value };
  }
  const { incident_id: id } = given;
  if (id !== null && !(await hasRows(db, sql`${from('incidents', sql`id`)} and id = ${id} and resolved_at is null`)))
    throw invalidField('incident_id', `${env} has no open incident ${id}.`);
  return scope;
}

const countRow = z.object({ count: z.number() });

/** How many agents a tidy scope takes in now. Retired ones do not count. */
export async function previewScope(db: Db, env: string, scope: MuteScope): Promise<MutePreview> {
  const { workspace_id, agent_id, label, release, group, owner, incident_id } = scope;
  const fits = muteFits({
    env: sql`a.env`,
    workspace_id: sql`a.workspace_id`,
    agent_id: sql`a.agent_id`,
    labels: sql`a.labels`,
    release: sql`a.release`,
    group: sql`g.name`,
    owner: sql`g.owner`,
    incident: sql`m.incident`,
  });
  const { count } = await row(
    db,
    countRow,
    sql`select count(distinct a.id) from agents a left join groups g on g.id = a.group_id
        left join members m on m.agent = a.id and m.incident = ${incident_id}
        join (values (${env}::text, ${workspace_id}::text, ${agent_id}::text, ${label?.name ?? null}::text,
          ${label?.value ?? null}::text, ${release}::text, ${group}::text, ${owner}::text, ${incident_id}::int)
        ) mutes(env, workspace_id, agent_id, label_name, label_value, release, group_name, owner, incident) on ${fits}
        where a.lifecycle <> 'retired'`,
  );
  // An incident need not be about agents.
  const isWholeIncident = incident_id !== null && !(workspace_id || agent_id || label || release || group || owner);
  const warnings =
    count > 0 || isWholeIncident ? [] : ['No agent matches this mute now. Check the spelling and letter case.'];
  return { matching_agents: count, warnings };
}
