import type { OperationFields, SessionOpenRetryFields } from 'rollcall-client';

export const RESET = 'Internal error in Durable Object storage caused object to be reset; reference = a1b2';

export const fault = (flags: object, message = 'failed') => Object.assign(new Error(message), flags);
export const transient = () => fault({ retryable: true }, 'Network connection lost.');
export const overloaded = () => fault({ retryable: true, overloaded: true }, 'busy');

export const raise = (error: unknown): never => {
  throw error;
};

export function recorder() {
  const operations: OperationFields[] = [];
  const retries: SessionOpenRetryFields[] = [];
  const reporter = {
    operation: (fields: OperationFields) => void operations.push(fields),
    sessionOpenRetry: (fields: SessionOpenRetryFields) => void retries.push(fields),
  };
  return { operations, retries, reporter };
}
