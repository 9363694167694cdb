import { type SQL, sql } from 'drizzle-orm';

/**
 * Something in trouble, as SQL. A mute that names a field which is absent here does not cover it. Write each column
 * with its table, since `mutes` has columns of the same names.
 */
export interface MuteTarget {
  env: SQL;
  workspace_id: SQL;
  agent_id?: SQL;
  /** JSON, as text. */
  labels?: SQL;
  release?: SQL;
  /** The group's name. */
  group?: SQL;
  owner?: SQL;
  /** The id of the incident that holds it. */
  incident?: SQL;
}

/** A condition on `mutes`: its scope takes in the target, whatever the time. */
export function muteFits(target: MuteTarget): SQL {
  const { workspace_id, agent_id, labels, release, group, owner, incident } = target;
  const columns = {
    workspace_id,
    agent_id,
    release,
    group_name: group,
    owner,
    incident,
    label_value: labels && sql`(${labels})::json ->> mutes.label_name`,
  };
  const fits = Object.entries(columns).map(([name, value = sql`null`]) => {
    const column = sql.raw(`mutes.${name}`);
    return sql`(${column} is null or ${column} = (${value}))`;
  });
  return sql.join([sql`mutes.env = ${target.env}`, ...fits], sql` and `);
}

/** A condition on `mutes`: in force for the target. A repeating mute has a row for each of its windows. */
export const muteCovers = (target: MuteTarget, now: number): SQL =>
  sql`mutes.starts_at <= ${now} and mutes.ends_at > ${now} and ${muteFits(target)}`;
