import { z } from 'zod';
import type { Db } from '@/db/sql';
import { asksForGroups, scopeFilter } from '@/lib/agents/group-rules/scope';
import { readObserved, spansWithin } from '@/lib/agents/liveness/observe';
import type { Ending } from '@/lib/agents/liveness/vocabulary';
import { readGroups } from '@/lib/analysis/failures/group-rows';
import { QUARTER } from '@/lib/analysis/rollups/resolutions';
import { exportZone, name, range, resolveRange } from '@/lib/core/api/queries';
import { sum } from '@/lib/core/collections';
import { floorTo, iso } from '@/lib/core/time';
import { NO_SERVICE } from '@/lib/events/service';
import { countRunning, withAdoption } from './adoption';
import { choosePair } from './choose-pair';
import { compareOperations } from './compare-operations';
import { compareOutages, timeToRecover } from './compare-outages';
import { type Evidence, readAgentEvidence, readOperationWindows } from './read-evidence';
import type { ReleaseRow } from './release-rows';
import type { ComparedRelease, Comparison, KnownRelease } from './replies';
import { describeAdoption } from './verdicts';
import { mapPair } from './vocabulary';

export const comparisonQuery = z.object({
  ...range,
  ...scopeFilter,
  a: name.optional(),
  b: name.optional(),
  workspace_id: name.optional(),
  ...exportZone,
  format: z.enum(['json', 'csv', 'markdown']).default('json'),
});
type Query = z.infer<typeof comparisonQuery>;

type Chosen = KnownRelease & Pick<ComparedRelease, 'service'>;

function describe(known: Chosen, { windows, hours, ran, outages }: Evidence): ComparedRelease {
  const ended = (how: Ending): number => outages.filter(({ ending }) => ending === how).length;
  return {
    ...known,
    operations: sum(windows, ({ operations }) => operations),
    agent_hours: hours,
    ran,
    outages: {
      total: outages.length,
      recovered: ended('recovered'),
      restarted: ended('restarted'),
      stopped: ended('stopped'),
      open: ended('open'),
    },
    time_to_recover_ms: { p50: timeToRecover(outages, 0.5), p90: timeToRecover(outages, 0.9) },
  };
}

async function compare(db: Db, env: string, query: Query, now: number): Promise<Comparison> {
  const { workspace_id, group, no_group, owner } = query;
  const agents = { workspace_id, group, no_group, owner };
  const known = await choosePair(db, env, query);
  const adopt = async (one: ReleaseRow): Promise<Chosen> => ({
    ...withAdoption(await countRunning(db, env, { ...agents, service: one.service }))(one),
    service: one.service === NO_SERVICE ? null : one.service,
  });
  const pair = { a: await adopt(known.a), b: await adopt(known.b) };
  const first = Math.min(known.a.firstSeenAt, known.b.firstSeenAt, query.to ?? now);
  // On a quarter hour, so that rollups still hold the first events when the raw ones are gone.
  const span = resolveRange({ from: query.from ?? floorTo(first, QUARTER), to: query.to }, now);
  async function read({ service, release }: ReleaseRow): Promise<Evidence> {
    const scope = { env, service, release, ...agents, ...span };
    // Session opens and operations are not counted by agent, so a group has none.
    const windows = asksForGroups(query) ? [] : await readOperationWindows(db, scope);
    return { windows, ...(await readAgentEvidence(db, scope)) };
  }
  const evidence = { a: await read(known.a), b: await read(known.b) };
  const groups = await readGroups(db, env, [
    ...new Set(
      [...evidence.a.windows, ...evidence.b.windows].flatMap(({ failures }) =>
        failures.map(({ fingerprint }) => fingerprint),
      ),
    ),
  ]);
  const { measures, causes } = compareOperations(
    mapPair(evidence, ({ windows }) => windows),
    groups,
  );
  return {
    as_of: iso(now),
    from: iso(span.from),
    to: iso(span.to),
    workspace_id: workspace_id ?? null,
    group: group ?? null,
    no_group: group === undefined && no_group === true,
    owner: owner ?? null,
    unobserved: spansWithin((await readObserved(db, span.from, now)).gaps, span),
    a: describe(pair.a, evidence.a),
    b: describe(pair.b, evidence.b),
    measures: {
      ...measures,
      ...compareOutages(evidence, now),
      adoption: describeAdoption(mapPair(pair, ({ adoption }) => adoption)),
    },
    causes,
  };
}

/** From one snapshot, so that outages and the hours they are set against agree. */
export const readComparison = (db: Db, env: string, query: Query, now: number): Promise<Comparison> =>
  db.transaction((tx) => compare(tx, env, query, now), { isolationLevel: 'repeatable read', accessMode: 'read only' });
