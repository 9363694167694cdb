import type { Sink } from '../events.js';
import { quietly } from '../quietly.js';

/** The four methods, which never throw and need no `this`. */
export function createSink(emit: (event: string, fields: unknown) => void): Sink {
  const method = (event: string) => (fields: unknown) => void quietly(() => emit(event, fields));
  return {
    heartbeat: method('heartbeat'),
    reconnect: method('reconnect'),
    sessionOpenRetry: method('document_session_open_retry'),
    operation: method('workspace_operation'),
  };
}
