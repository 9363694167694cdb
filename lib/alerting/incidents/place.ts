import { groupBy } from '@/lib/core/collections';
import { HOUR } from '@/lib/core/time';
import { GATHER_FOR, type IncidentKind } from './vocabulary';

/** Past this many incidents of one kind in an hour, alerts join the newest. Agents never do. */
const MOST_AN_HOUR = 3;

/** An agent or an alert that no incident holds with this cause. */
export interface Trouble {
  env: string;
  kind: IncidentKind;
  owner: string | null;
  workspace_id: string;
  cause: string;
  /** Incidents that it belongs with at any age: its own, its pool's, or that of the same defect. */
  homes: readonly number[];
}

export interface Candidate extends Pick<Trouble, 'env' | 'kind' | 'owner'> {
  id: number;
  openedAt: number;
  isOpen: boolean;
  /** If a person has acknowledged or muted it: what they saw, as `sightOf` names it. */
  seen: ReadonlySet<string> | null;
}

export const sightOf = ({ workspace_id, cause }: Pick<Trouble, 'workspace_id' | 'cause'>): string =>
  `${cause}\n${workspace_id}`;

const lineOf = ({ env, kind, owner }: Pick<Trouble, 'env' | 'kind' | 'owner'>): string =>
  `${env} ${kind} ${owner ?? ''}`;

/** Shares trouble out among incidents. Each list with no `incident` is a new one. `candidates` come newest first. */
export function place<One extends Trouble>(
  troubles: readonly One[],
  candidates: readonly Candidate[],
  now: number,
): { incident: number | undefined; troubles: One[] }[] {
  const lines = groupBy(candidates, lineOf);
  return [...groupBy(troubles, lineOf)].flatMap(([line, alike]) => {
    const own = lines.get(line) ?? [];
    const lastHour = own.filter(({ openedAt }) => openedAt > now - HOUR);
    const isCrowded = alike[0]?.kind !== 'agents' && lastHour.length >= MOST_AN_HOUR;
    const open = own.filter(({ isOpen }) => isOpen);
    const gathering = lastHour.filter(({ isOpen, openedAt }) => isOpen && (isCrowded || now - openedAt <= GATHER_FOR));
    const choose = (trouble: One): number | undefined => {
      const within = [...open.filter(({ id }) => trouble.homes.includes(id)), ...gathering];
      // An incident whose cause was seen comes first, so that one cause stays one page.
      return (within.find(({ seen }) => seen?.has(sightOf(trouble))) ?? within.find(({ seen }) => !seen))?.id;
    };
    return [...groupBy(alike, choose)].map(([incident, placed]) => ({ incident, troubles: placed }));
  });
}
