import { quietly } from '../quietly.js';

export type WireEvent = Record<string, unknown>;

/** Copies to what JSON can carry. A part that it cannot, or that is marked private, costs only that part. */
function copy(value: unknown, parents: unknown[], rename: boolean): unknown {
  if (typeof value === 'string' || typeof value === 'bigint' || value instanceof Error)
    return `${value}`.slice(0, 8000);
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (typeof value !== 'object' || !value || parents.includes(value) || parents.length > 8) return undefined;
  const source = value as WireEvent;
  const path = [...parents, value];
  if (source.safeForExternalSubmission === false) return undefined;
  if (typeof source.toJSON === 'function') return copy(source.toJSON(), path, false);
  const target = (Array.isArray(value) ? [] : {}) as WireEvent;
  for (const key of Object.keys(source)) {
    // Only the names of fields are ours to respell: those of labels are the caller's.
    const part = quietly(() => copy(source[key], path, rename && (parents.length > 0 || key === 'recovery')));
    if (part !== undefined) target[rename ? key.replace(/\B[A-Z]/g, '_$&').toLowerCase() : key] = part;
  }
  return target;
}

/** One flat snake_case object that shares nothing with the caller's. Undefined if the fields are unreadable or private. */
export function toWire(event: string, defaults: object, fields: unknown = {}): WireEvent | undefined {
  const [base, own] = [defaults, fields].map((part) => quietly(() => copy(part, [], true)) as WireEvent | undefined);
  if (typeof own !== 'object') return undefined;
  const labels = base?.labels && own.labels ? { labels: { ...base.labels, ...own.labels } } : {};
  return { ...base, ...own, ...labels, event };
}
