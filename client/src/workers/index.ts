export { type BatchOptions, type BatchResult, failItem, type ItemFailure } from './batch.js';
export { isTransientDurableObjectError } from './faults.js';
export { type OperationOptions, type OperationScope, observeOperation } from './operation.js';
export { type RetryOptions, retryDurableObject } from './retry.js';
