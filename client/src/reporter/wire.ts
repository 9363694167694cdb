import { quietly } from '../quietly.js';

export type WireEvent = Record<string, unknown>;

/** Copies to what JSON can carry. A part that it cannot costs only that part. */
function copy(value: unknown, parents: unknown[], rename: boolean): unknown {
  if (typeof value === 'bigint') return `${value}`;
  if (typeof value === 'string') return value.slice(0, 8000);
  if (typeof value !== 'object' || !value) return /^[nbo]/.test(typeof value) ? value : undefined;
  if (parents.includes(value) || parents.length > 8) return undefined;
  const source = value as WireEvent;
  if (typeof source.toJSON === 'function') return copy(source.toJSON(), [...parents, value], false);
  const target = (Array.isArray(value) ? [] : {}) as WireEvent;
  for (const key of Object.keys(source)) {
    // Only the names of fields are ours to respell: those of labels are the caller's.
    const part = quietly(() => copy(source[key], [...parents, value], rename && (!!parents[0] || key === 'recovery')));
    const name = rename ? key.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : key;
    if (part !== undefined) target[name] = part;
  }
  return target;
}

/** One flat snake_case object that shares nothing with the caller's. */
export function toWire(event: string, defaults: object, fields: unknown): WireEvent {
  const [base, own] = [defaults, fields].map((part) => quietly(() => copy(part, [], true)) as WireEvent | undefined);
  const labels = base?.labels && own?.labels ? { labels: { ...base.labels, ...own.labels } } : {};
  return { ...base, ...own, ...labels, event };
}
