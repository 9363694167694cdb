export type * from './events.js';
export * from './host/index.js';
export * from './reporter/index.js';
export * from './supervisor/index.js';
export * from './tail/index.js';
export * from './workers/index.js';
