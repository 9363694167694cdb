import { groupBy } from '@/lib/core/collections';
import { HOUR } from '@/lib/core/time';
import { GATHER_FOR, type IncidentKind } from './vocabulary';

/** Past this many incidents of one kind in an hour, alerts join the newest. Agents never do. */
const MOST_AN_HOUR = 3;

/** An agent or an alert that no incident holds with this cause. */
export interface NewMember {
  env: string;
  kind: IncidentKind;
  owner: string | null;
  workspace_id: string;
  cause: string;
  /** Incidents that it belongs with at any age: its own, its pool's, or that of the same defect. */
  homes: readonly number[];
}

export interface Candidate extends Pick<NewMember, 'env' | 'kind' | 'owner'> {
  id: number;
  openedAt: number;
  isOpen: boolean;
  /** If a person has acknowledged or muted it: what they saw, as `causeKey` names it. */
  seen: ReadonlySet<string> | null;
}

export const causeKey = ({ workspace_id, cause }: Pick<NewMember, 'workspace_id' | 'cause'>): string =>
  `${cause}\n${workspace_id}`;

const groupKey = ({ env, kind, owner }: Pick<NewMember, 'env' | 'kind' | 'owner'>): string =>
  `${env} ${kind} ${owner ?? ''}`;

/** Shares new members out among incidents. Each list with no `incident` is a new one. `candidates` come newest first. */
export function place<One extends NewMember>(
  newMembers: readonly One[],
  candidates: readonly Candidate[],
  now: number,
): { incident: number | undefined; newMembers: One[] }[] {
  const byKey = groupBy(candidates, groupKey);
  return [...groupBy(newMembers, groupKey)].flatMap(([key, alike]) => {
    const own = byKey.get(key) ?? [];
    const lastHour = own.filter(({ openedAt }) => openedAt > now - HOUR);
    const isCrowded = alike[0]?.kind !== 'agents' && lastHour.length >= MOST_AN_HOUR;
    const open = own.filter(({ isOpen }) => isOpen);
    const gathering = lastHour.filter(({ isOpen, openedAt }) => isOpen && (isCrowded || now - openedAt <= GATHER_FOR));
    const choose = (member: One): number | undefined => {
      const within = [...open.filter(({ id }) => member.homes.includes(id)), ...gathering];
      // An incident whose cause was seen comes first, so that one cause stays one page.
      return (within.find(({ seen }) => seen?.has(causeKey(member))) ?? within.find(({ seen }) => !seen))?.id;
    };
    return [...groupBy(alike, choose)].map(([incident, placed]) => ({ incident, newMembers: placed }));
  });
}
