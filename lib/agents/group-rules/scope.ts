import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { all, equals } from '@/db/sql';
import { name } from '@/lib/core/api/queries';
import { askedService, inService, serviceFilter } from '@/lib/events/service';

/** What every read about agents or outages takes. */
export const scopeFilter = {
  group: name.optional(),
  no_group: z.stringbool().optional().describe('In place of `group`: only agents that are in none.'),
  owner: name.optional(),
  ...serviceFilter,
};

/** The reads that a review leads to take this too. */
export const noOwnerFilter = {
  no_owner: z.stringbool().optional().describe('In place of `owner`: only agents that have none.'),
};
export type Scope = z.infer<z.ZodObject<typeof scopeFilter & typeof noOwnerFilter>>;

function inGroups(env: string, { group, owner, no_group, no_owner }: Scope): SQL | undefined {
  const isNamed = group !== undefined || owner !== undefined;
  const isUngrouped = no_group && group === undefined;
  const isUnowned = no_owner && owner === undefined;
  if (!isNamed && !isUngrouped && !isUnowned) return undefined;
  return all(
    isNamed
      ? sql`group_id = any(array(select id from groups where ${groupInScope(env, { group, owner })}))`
      : undefined,
    isUngrouped ? sql`group_id is null` : undefined,
    isUnowned ? sql`coalesce(group_id, 0) not in (select id from groups where groups.owner is not null)` : undefined,
  );
}

export const asksForGroups = (scope: Scope): boolean => inGroups('', scope) !== undefined;
export const isScoped = (scope: Scope): boolean => asksForGroups(scope) || askedService(scope) !== undefined;

/** A condition on a row of `agents` or `agentsAt`. */
export const agentInScope = (env: string, scope: Scope): SQL =>
  all(inGroups(env, scope), inService(sql`service`, askedService(scope)));

/** A condition on `outages o`. An outage goes by its agent's group of today, and by the service that ran when it began. */
export function outageInScope(env: string, scope: Scope): SQL {
  const grouped = inGroups(env, scope);
  return all(
    grouped && sql`o.agent in (select id from agents where env = ${env} and ${grouped})`,
    inService(sql`o.service`, askedService(scope)),
  );
}

/** A condition on `groups`. */
export function groupInScope(env: string, scope: Scope): SQL {
  const { group, owner, no_group } = scope;
  const service = askedService(scope);
  return all(
    sql`groups.env = ${env}`,
    equals(sql`groups.name`, group),
    equals(sql`groups.owner`, owner),
    no_group && group === undefined ? sql`false` : undefined,
    service === undefined
      ? undefined
      : sql`${service} like service_like or exists (select from agents where group_id = groups.id and ${inService(sql`service`, service)})`,
  );
}
