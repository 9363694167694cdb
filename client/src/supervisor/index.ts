export { throwIfRefused } from './refusal.js';
export { superviseConnection } from './supervise.js';
export type {
  CallContext,
  EventFeed,
  SupervisedEvent,
  SuperviseOptions,
  Supervisor,
  SupervisorState,
  SupervisorStep,
} from './types.js';
