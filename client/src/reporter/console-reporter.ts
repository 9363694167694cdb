import type { CommonFields, Reporter } from '../events.js';
import { createSink } from './sink.js';
import { toWire } from './wire.js';

/** Logs one flat object for each event, for a Tail Worker to pick up. The log's envelope gives it a time and an identity. */
export function createConsoleReporter(defaults: CommonFields = {}): Reporter {
  const done = async (): Promise<void> => {};
  const sink = createSink((name, fields) => {
    const event = toWire(name, defaults, fields);
    if (event) console.info(event);
  });
  return { ...sink, flush: done, stop: done };
}
