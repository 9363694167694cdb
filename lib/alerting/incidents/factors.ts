import type { Factor } from './replies';

const MAX_FACTORS = 8;
/** Below this, a value is about as common outside the incident as in it. */
const MIN_SEPARATION = 0.1;
/** A value that fewer of the incident's agents have than this explains little, however rare it is elsewhere. */
const MIN_COVERAGE = 0.25;

export type Share = Pick<Factor, 'dimension' | 'value' | 'affected' | 'population'>;

/** The phi coefficient: 1 when exactly the agents with this value are affected, 0 when it says nothing. */
function separation({ affected, population, affected_elsewhere, population_elsewhere }: Factor): number {
  const [well, wellElsewhere] = [population - affected, population_elsewhere - affected_elsewhere];
  const scale = Math.sqrt(population * population_elsewhere * (affected + affected_elsewhere) * (well + wellElsewhere));
  return scale === 0 ? 0 : (affected * wellElsewhere - well * affected_elsewhere) / scale;
}

/** What the affected agents share that the others do not, strongest first. */
export function rankFactors(shares: readonly Share[], fleet: Pick<Share, 'affected' | 'population'>): Factor[] {
  // One agent of several shares nothing with the rest.
  const fewest = Math.max(MIN_COVERAGE * fleet.affected, Math.min(2, fleet.affected));
  return shares
    .map((share) => ({
      ...share,
      affected_elsewhere: fleet.affected - share.affected,
      population_elsewhere: fleet.population - share.population,
    }))
    .filter((factor) => separation(factor) >= MIN_SEPARATION && factor.affected >= fewest)
    .sort((a, b) => separation(b) - separation(a) || precedence(a) - precedence(b) || (a.value < b.value ? -1 : 1))
    .slice(0, MAX_FACTORS);
}

/** Among equals, the one that a person can most readily act on. */
const precedence = ({ dimension }: Share): number => -['host', 'workspace_id', 'release'].indexOf(dimension);
