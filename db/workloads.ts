import type { Db } from './sql';

/** The kinds of work that have connections of their own, so that one slow kind cannot hold up the others. */
export type Workload =
  /** Storing events, looking up keys, and the proof that events can be stored. */
  | 'ingest'
  /** Incidents, deliveries, acknowledging, and looking up the session of whoever acknowledges. */
  | 'paging'
  /** Reads of the present, such as the fleet and its incidents. */
  | 'live'
  /** Reads that may go through much history. */
  | 'heavy'
  /** The background jobs that no page waits for. */
  | 'jobs'
  /** All else: changes by people, signing in, health and metrics. */
  | 'general';

/** Once `signal` aborts, the statement under way is cancelled where the database can do that, and no more are run. */
export type DbFor = (workload: Workload, signal?: AbortSignal) => Db;

/** The general workload's database, from which `dbFor` leads to the others. */
export function withWorkloads(open: DbFor): Db {
  const $for: DbFor = (workload, signal) => Object.assign(open(workload, signal), { $for });
  return $for('general');
}

/** The same database, through the connections of `workload`. A transaction has only its own. */
export const dbFor = (db: Db, workload: Workload, signal?: AbortSignal): Db =>
  (db as { $for?: DbFor }).$for?.(workload, signal) ?? db;
