import { collectDefaultMetrics, Registry } from 'prom-client';
import { countByState, STATES } from '@/lib/agents/liveness/states';
import { INCIDENT_KINDS } from '@/lib/alerting/incidents/vocabulary';
import { SECOND } from '@/lib/core/time';
import type { Meter } from '@/lib/ingest/queue/meter';
import type { DiskReply } from '@/lib/server/health/check-disk';
import manifest from '@/package.json' with { type: 'json' };
import { put, type Sample } from './put';
import type { FleetFigures } from './read-fleet';

/** Shown from zero, since Prometheus sees no increase in a counter's first value. */
const USUAL_STATUSES = [200, 400, 401, 403, 408, 413, 422, 429, 503];

export function watchProcess(): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  // Gauges that are named like counters, which promtool refuses. Each is the sum of another.
  for (const kind of ['handles', 'requests', 'resources']) registry.removeSingleMetric(`nodejs_active_${kind}_total`);
  put(registry, 'build_info', 'The running version.', [[{ version: manifest.version }, 1]]);
  return registry;
}

export function putIngest(registry: Registry, meter: Meter): void {
  const statuses = [...new Set([...USUAL_STATUSES, ...meter.replies.keys()])];
  const replies: Sample[] = statuses.map((status) => [{ status }, meter.replies.get(status) ?? 0]);
  put(registry, 'ingest_requests_total', 'Requests to send events, by the status of the reply.', replies);
  put(registry, 'ingest_events_total', 'Events, by result.', [
    [{ result: 'accepted' }, meter.accepted],
    [{ result: 'duplicate' }, meter.duplicates],
    [{ result: 'rejected' }, meter.rejected],
  ]);
  put(registry, 'ingest_commits_total', 'Commits of events.', meter.commits);
  put(registry, 'ingest_commit_seconds_total', 'Time spent in commits of events.', meter.commitSeconds);
  put(registry, 'ingest_queued_events', 'Events that wait for a commit.', meter.queued);
  put(registry, 'ingest_held_bytes', 'Bytes of request bodies in memory.', meter.heldBytes);
}

export function putJobs(registry: Registry, jobs: readonly string[], stalled: readonly string[]): void {
  // Not `job`, which is Prometheus's own label.
  const samples: Sample[] = jobs.map((name) => [{ name }, Number(stalled.includes(name))]);
  put(registry, 'job_stalled', 'Whether a background job has not succeeded within its expected time.', samples);
}

export function putDatabase(registry: Registry, isUp: boolean): void {
  put(registry, 'database_up', 'Whether the database answered. If not, fleet metrics are left out.', Number(isUp));
}

export function putDisk(registry: Registry, { disk }: DiskReply): void {
  if (!disk) return;
  put(registry, 'disk_free_bytes', "Free space on the embedded database's disk.", disk.free_bytes);
  put(registry, 'disk_size_bytes', 'The size of that disk.', disk.size_bytes);
}

/** Labels hold only Rollcall's own words and the environments of keys, so no sender can add a series. */
export function putFleet(registry: Registry, fleet: FleetFigures, now: number): void {
  const { agents, incidents, outbox } = fleet;
  const byState: Sample[] = [];
  const byKind: Sample[] = [];
  const waiting: Sample[] = [];
  const waited: Sample[] = [];
  for (const env of fleet.groupsByEnv.keys()) {
    const counts = countByState(agents.filter((row) => row.env === env));
    for (const state of STATES) byState.push([{ env, state }, counts[state]]);
    for (const kind of INCIDENT_KINDS) {
      byKind.push([{ env, kind }, incidents.find((row) => row.env === env && row.kind === kind)?.count ?? 0]);
    }
    const backlog = outbox.find((row) => row.env === env);
    waiting.push([{ env }, backlog?.count ?? 0]);
    waited.push([{ env }, Math.max(0, now - (backlog?.oldest_at ?? now)) / SECOND]);
  }
  put(registry, 'observing', 'Whether some replica can store events.', Number(fleet.observing));
  put(registry, 'agents', 'Agents, by state.', byState);
  put(registry, 'open_incidents', 'Open incidents, by kind.', byKind);
  put(registry, 'outbox_messages', 'Notifications that wait to be sent.', waiting);
  put(registry, 'outbox_oldest_age_seconds', 'Age of the oldest notification that waits to be sent.', waited);
}
