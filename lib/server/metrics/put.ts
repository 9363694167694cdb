import { Counter, Gauge, type Registry } from 'prom-client';

export type Sample = [labels: Record<string, string | number>, value: number];

/** A name that ends in `_total` is a counter's. Samples with the same labels are summed. */
export function put(registry: Registry, name: string, help: string, samples: number | Sample[]): void {
  const list: Sample[] = typeof samples === 'number' ? [[{}, samples]] : samples;
  if (list[0] === undefined) return;
  const options = { name: `rollcall_${name}`, help, labelNames: Object.keys(list[0][0]), registers: [registry] };
  const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
  for (const [labels, value] of list) metric.inc(labels, value);
}
