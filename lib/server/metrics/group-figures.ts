import type { Registry } from 'prom-client';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { countByState, STATES } from '@/lib/agents/liveness/states';
import { figuresOf } from '@/lib/analysis/availability/figures';
import type { AvailabilityFigures } from '@/lib/analysis/availability/replies';
import { addUp, type Sums } from '@/lib/analysis/availability/sum-spans';
import { groupBy } from '@/lib/core/collections';
import { SECOND } from '@/lib/core/time';
import { type GroupLabels, labelGroups, OTHER } from './labels';
import { put, type Sample } from './put';
import type { FleetFigures } from './read-fleet';
import type { StoredWindows } from './stored-windows';

type LabelsOf = (env: string, group?: StoredGroup) => GroupLabels;
type Part = [labels: Sample[0], sums: Sums | undefined];

function putMembers(registry: Registry, { agents, groupsByEnv }: FleetFigures, labelsOf: LabelsOf): void {
  const members = groupBy(agents, ({ env, group_id }) => `${env} ${group_id}`);
  const byState: Sample[] = [];
  const shortfall: Sample[] = [];
  const targets: Sample[] = [];
  const unnamed: Sample[] = [];
  for (const [env, groups] of groupsByEnv) {
    for (const group of [undefined, ...groups]) {
      const labels = labelsOf(env, group);
      const counts = countByState(members.get(`${env} ${group?.id ?? 0}`) ?? []);
      for (const state of STATES) byState.push([{ ...labels, state }, counts[state]]);
      const { min_online, target } = group?.definition ?? {};
      if (min_online) shortfall.push([labels, Math.max(0, min_online - counts.online)]);
      if (target && labels.group !== OTHER) targets.push([labels, target / 100]);
      unnamed.push([{ env: labels.env }, target && labels.group === OTHER ? 1 : 0]);
    }
  }
  put(registry, 'group_agents', 'Agents, by group and state.', byState);
  put(registry, 'group_shortfall_agents', 'How many more agents a pool needs online.', shortfall);
  put(registry, 'group_target_ratio', "A group's availability target.", targets);
  put(registry, 'unnamed_targets', 'Groups with a target that are summed into (other).', unnamed);
}

/** Adds up the parts that share their labels, and gives each of the figures as the API would. */
function samplesOf(parts: Part[]): (read: (figures: AvailabilityFigures) => number) => Sample[] {
  const series = [...groupBy(parts, ([labels]) => Object.values(labels).join('\n')).values()].map((same) => ({
    labels: same[0]?.[0] ?? {},
    figures: figuresOf(addUp(same.map(([, sums]) => sums))),
  }));
  return (read) => series.map(({ labels, figures }) => [labels, read(figures)]);
}

function putAvailability(registry: Registry, fleet: FleetFigures, stored: StoredWindows[], labelsOf: LabelsOf): void {
  const parts: Record<'group' | 'owner' | 'runs', Part[]> = { group: [], owner: [], runs: [] };
  const ends: Sample[] = [];
  for (const { env, set, shown } of stored) {
    if (!shown) continue;
    const groups = new Map(fleet.groupsByEnv.get(env)?.map((group) => [String(group.id), group]));
    const windows = Object.keys(set.lengths);
    if (labelsOf(env).env === env) for (const window of windows) ends.push([{ env, window }, shown.end / SECOND]);
    for (const [id, members] of Object.entries(shown.agents)) {
      const group = groups.get(id);
      const labels = labelsOf(env, group);
      for (const [index, window] of windows.entries()) {
        const own = shown.pools[id] ?? members;
        parts[group?.definition.schedule ? 'runs' : 'group'].push([{ ...labels, window }, own[index]]);
        parts.owner.push([{ env: labels.env, owner: labels.owner, window }, members[index]]);
      }
    }
  }
  for (const kind of ['group', 'owner'] as const) {
    const samples = samplesOf(parts[kind]);
    const expected = samples(({ expected_ms }) => expected_ms / SECOND);
    const down = samples(({ down_ms }) => down_ms / SECOND);
    put(registry, `${kind}_expected_seconds`, `Time expected within the window, by ${kind}.`, expected);
    put(registry, `${kind}_down_seconds`, `Time down within the window, by ${kind}.`, down);
  }
  const samples = samplesOf(parts.runs);
  const [due, missed] = [samples(({ runs }) => runs.n), samples(({ runs }) => runs.n - runs.k)];
  put(registry, 'group_due_runs', "A scheduled group's due runs within the window.", due);
  put(registry, 'group_missed_runs', 'Those of them that did not run in time.', missed);
  put(registry, 'window_end_timestamp_seconds', 'When the window ends.', ends);
  const complete = [...groupBy(stored, ({ env }) => labelsOf(env).env)].map(
    ([env, sets]): Sample => [{ env }, Number(sets.every(({ isComplete }) => isComplete))],
  );
  put(registry, 'windows_complete', "Whether every window is shown, with all history under today's groups.", complete);
}

export function putGroups(registry: Registry, fleet: FleetFigures, stored: StoredWindows[]): void {
  const labelsOf = labelGroups(fleet.groupsByEnv, fleet.home);
  putMembers(registry, fleet, labelsOf);
  putAvailability(registry, fleet, stored, labelsOf);
}
