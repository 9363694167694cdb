import { ENDINGS, type Ending } from '@/lib/agents/liveness/vocabulary';

/** 24 days. */
export const LONGEST_MS = 2 ** 31 - 1;

/** Outages, oldest first. A long range has so many that an object for each would take most of its time. */
export interface Outages {
  starts: Float64Array;
  agents: Int32Array;
  /** At most `LONGEST_MS`. */
  lengths: Int32Array;
  /** Places in `ENDINGS`. */
  endings: Uint8Array;
  /** 1 where the sender named no instance. */
  unnamed: Uint8Array;
}

export const codeOf = (ending: Ending): number => ENDINGS.indexOf(ending);

export const newOutages = (count: number): Outages => ({
  starts: new Float64Array(count),
  agents: new Int32Array(count),
  lengths: new Int32Array(count),
  endings: new Uint8Array(count),
  unnamed: new Uint8Array(count),
});

export const sliceOf = (
  { starts, agents, lengths, endings, unnamed }: Outages,
  first: number,
  end: number,
): Outages => ({
  starts: starts.subarray(first, end),
  agents: agents.subarray(first, end),
  lengths: lengths.subarray(first, end),
  endings: endings.subarray(first, end),
  unnamed: unnamed.subarray(first, end),
});

/** Puts them in order of start, in place. */
export function sortOutages(outages: Outages): void {
  const { starts } = outages;
  const order = Array.from(starts.keys()).sort((a, b) => (starts[a] ?? 0) - (starts[b] ?? 0));
  for (const column of Object.values(outages) as Outages[keyof Outages][])
    column.set(order.map((index) => column[index] ?? 0));
}

/** How many began before `time`. */
export function countBefore({ starts }: Outages, time: number): number {
  let [low, high] = [0, starts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? time) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const beganIn = (outages: Outages, from: number, to: number): Outages =>
  sliceOf(outages, countBefore(outages, from), countBefore(outages, to));

export function countEnded({ endings }: Outages, ending: Ending): number {
  const code = codeOf(ending);
  let count = 0;
  for (let index = 0; index < endings.length; index++) if (endings[index] === code) count++;
  return count;
}

/** With a bit for each id, which is several times as quick as a set. */
export function countAgents({ agents }: Outages): number {
  let [least, most, count] = [agents[0] ?? 0, agents[0] ?? 0, 0];
  for (let index = 0; index < agents.length; index++) {
    least = Math.min(least, agents[index] ?? least);
    most = Math.max(most, agents[index] ?? most);
  }
  const seen = new Uint8Array(((most - least) >> 3) + 1);
  for (let index = 0; index < agents.length; index++) {
    const place = (agents[index] ?? least) - least;
    const byte = seen[place >> 3] ?? 0;
    seen[place >> 3] = byte | (1 << (place & 7));
    if (seen[place >> 3] !== byte) count++;
  }
  return count;
}
