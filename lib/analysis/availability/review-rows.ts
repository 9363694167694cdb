import { kindOf } from '@/lib/agents/group-rules/definition';
import type { StoredGroup } from '@/lib/agents/group-rules/group-rows';
import { askedService } from '@/lib/events/service';
import { figuresOf } from './figures';
import { sumPools } from './pool-time';
import type { Review, ReviewRow } from './replies';
import { groupOf, groupsIn, poolOf, type SpanScope, type SpanSnapshot } from './snapshot';
import { addUp, noSums, type SumQuery, type Sums, sumSpans } from './sum-spans';
import type { RowKind } from './vocabulary';
import { meetsTarget } from './wording';

/** Slot 0 of the sums is the period before, and each other slot is a day. */
interface Part {
  name: string | null;
  /** What it adds to the scope. */
  filter: SpanScope;
  group?: StoredGroup;
  /** Its sums are a pool's own time. */
  isPool?: true;
  sums: Sums[];
}

export interface RowQuery {
  scope: SpanScope;
  /** The start of the period before, and the edges of the days. */
  edges: readonly number[];
  by: RowKind;
  limit: number;
}

const addSlots = (parts: readonly Sums[][], edges: readonly number[]): Sums[] =>
  edges.slice(1).map((_, slot) => addUp(parts.map((sums) => sums[slot])));

const isEmpty = ({ sums }: Part): boolean => sums.every(({ expected, due }) => expected + due === 0);

/** Those below their target first. Then lowest value first, and last those with none. */
function worstFirst(parts: readonly Part[]): Part[] {
  const valued = parts.map((part) => {
    const { value, runs, target } = figuresOf(addUp(part.sums.slice(1)), part.group?.definition);
    const hasMissed = value !== null && target !== null && !meetsTarget(value, target);
    return { part, missed: Number(hasMissed), value: value ?? runs.value ?? 2 };
  });
  return valued
    .sort((a, b) => b.missed - a.missed || a.value - b.value || ((a.part.name ?? '') < (b.part.name ?? '') ? -1 : 1))
    .map(({ part }) => part);
}

/** The period before and the period itself, with no days. */
const periodsOf = (edges: readonly number[]): number[] => [...edges.slice(0, 2), edges.at(-1) ?? 0];

/** Only pools have their days. */
async function groupParts(snapshot: SpanSnapshot, { scope, edges }: RowQuery): Promise<Part[]> {
  const byGroup = await sumSpans(snapshot, { scope, edges: periodsOf(edges), by: 'group_id' });
  const isNarrowed =
    (scope.workspace_id ?? scope.agent_id ?? askedService(scope)) !== undefined && !poolOf(snapshot.groups, scope);
  const shown = groupsIn(snapshot.groups, scope)
    .map((group) => {
      const sums = byGroup.get(String(group.id)) ?? [];
      return { name: group.name, filter: { group: group.name }, group, sums };
    })
    .filter((part) => !(isNarrowed && isEmpty(part)));
  const pools = shown.flatMap(({ filter }) => poolOf(snapshot.groups, { ...scope, ...filter }) ?? []);
  const ownTime = await sumPools(snapshot, pools, edges);
  const parts = shown.map((part): Part => {
    const sums = ownTime.get(part.group.id);
    return sums ? { ...part, sums, isPool: true } : part;
  });
  const ungrouped = { name: null, filter: { no_group: true }, sums: byGroup.get('0') ?? [] };
  return isEmpty(ungrouped) ? parts : [...parts, ungrouped];
}

const ownerParts = (byOwner: Map<string, Sums[]>): Part[] =>
  [...byOwner]
    .map(([name, sums]) => ({ name: name || null, filter: name ? { owner: name } : { no_owner: true }, sums }))
    .filter((part) => !isEmpty(part));

/** Only those within the limit get their days. */
async function workspaceParts(snapshot: SpanSnapshot, { scope, edges, limit }: RowQuery): Promise<Part[]> {
  const by = 'workspace_id';
  const periods = await sumSpans(snapshot, { scope, edges: periodsOf(edges), by });
  const all = [...periods].map(([name, sums]) => ({ name, filter: { workspace_id: name }, sums }));
  const parts = worstFirst(all.filter((part) => !isEmpty(part)));
  const workspaces = parts.slice(0, limit).flatMap(({ name }) => name ?? []);
  const days = await sumSpans(snapshot, { scope, edges, by, workspaces });
  return parts.map((part) => ({ ...part, sums: days.get(part.name ?? '') ?? part.sums }));
}

function judgeTargets(parts: readonly Part[]): Review['targets'] {
  const targets: Review['targets'] = { met: 0, missed: [], no_data: 0 };
  for (const { group, sums } of parts) {
    const { value, target } = figuresOf(addUp(sums.slice(1)), group?.definition);
    if (!group || target === null) continue;
    if (value === null) targets.no_data += 1;
    else if (meetsTarget(value, target)) targets.met += 1;
    else targets.missed.push(group.name);
  }
  return targets;
}

/** The rows in order, with days for those within the limit, and the sums of the whole scope. */
async function readParts(
  snapshot: SpanSnapshot,
  query: RowQuery,
  groups: Part[],
): Promise<{ parts: Part[]; sums: Sums[] }> {
  const { by, scope, edges, limit } = query;
  // A pool's own time cannot be parted, so it is one row whatever is asked for.
  if (poolOf(snapshot.groups, scope)) return { parts: groups, sums: groups[0]?.sums ?? addSlots([], edges) };
  const shown = by === 'group' ? groups.slice(0, limit).filter(({ isPool }) => !isPool) : [];
  const idOf = ({ group }: Part): number => group?.id ?? 0;
  const groupNames: SumQuery['groupNames'] =
    by === 'owner'
      ? snapshot.groups.map(({ id, definition }) => [id, definition.owner ?? ''])
      : shown.map((part) => [idOf(part), String(idOf(part))]);
  const named = await sumSpans(snapshot, { scope, edges, groupNames });
  const sums = addSlots([...named.values()], edges);
  if (by === 'owner') return { parts: worstFirst(ownerParts(named)), sums };
  if (by === 'workspace') return { parts: await workspaceParts(snapshot, query), sums };
  for (const part of shown) part.sums = named.get(String(idOf(part))) ?? addSlots([], edges);
  return { parts: groups, sums };
}

interface Rows {
  rows: (Omit<ReviewRow, 'filter'> & Pick<Part, 'filter'>)[];
  total: number;
  targets: Review['targets'];
  /** Of the whole scope. */
  sums: Sums[];
}

export async function readRows(snapshot: SpanSnapshot, query: RowQuery): Promise<Rows> {
  const { scope, limit } = query;
  const groups = worstFirst(await groupParts(snapshot, query));
  const { parts, sums } = await readParts(snapshot, query, groups);
  const rows = parts.slice(0, limit).map(({ name, filter, group, sums: [before = noSums(), ...days] }) => {
    const definition = (group ?? groupOf(snapshot.groups, scope))?.definition;
    return {
      name,
      filter,
      owner: definition?.owner ?? filter.owner ?? null,
      kind: definition ? kindOf(definition) : null,
      ...figuresOf(addUp(days), definition),
      previous: figuresOf(before, definition),
      days: days.map((day) => {
        const { expected_ms, down_ms, value } = figuresOf(day, definition);
        return { expected_ms, down_ms, value };
      }),
    };
  });
  return { rows, total: parts.length, targets: judgeTargets(groups), sums };
}
