import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { equals } from '@/db/sql';
import { name } from '@/lib/core/api/queries';

/** What is stored for a sender that names no service. No real one has an empty name. */
export const NO_SERVICE = '';

export const serviceFilter = {
  service: name.optional(),
  no_service: z.stringbool().optional().describe('In place of `service`: only senders that name none.'),
};

/** The service that a query asks for: undefined for any. */
export const askedService = (query: { service?: string; no_service?: boolean }): string | undefined =>
  query.service ?? (query.no_service ? NO_SERVICE : undefined);

/** A condition on a column that is null or empty for no service. */
export const inService = (column: SQL, service: string | undefined): SQL | undefined =>
  equals(sql`coalesce(${column}, ${NO_SERVICE})`, service);

/** The service of a row of `events`. Too seldom asked for to be worth a column. */
export const EVENT_SERVICE = sql`body::json ->> 'service'`;

/** A condition on an event's fields as JSON. The text test spares parsing those that cannot match. */
export function namesService(json: SQL, service: string | undefined): SQL | undefined {
  if (service === undefined) return undefined;
  const named = sql`${json}::json ->> 'service'`;
  const text = service === NO_SERVICE ? '"service"' : JSON.stringify(service);
  return inService(sql`case when strpos(${json}, ${text}) > 0 then ${named} end`, service);
}
