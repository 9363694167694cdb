'use client';

import { useSyncExternalStore } from 'react';

interface Reported {
  /** Null, as for a reply without the header, changes nothing. */
  report(value: string | null): void;
  useLatest(): string | null;
}

/** A header of the API's replies, as the latest one gave it. */
function createReported(): Reported {
  let latest: string | null = null;
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return {
    report(value) {
      if (value === null || value === latest) return;
      latest = value;
      for (const listener of listeners) listener();
    },
    useLatest: () =>
      useSyncExternalStore(
        subscribe,
        () => latest,
        () => null,
      ),
  };
}

export const { report: reportRole, useLatest: useReportedRole } = createReported();

/** How many milliseconds the page's history is behind. */
export const { report: reportLag, useLatest: useReportedLag } = createReported();
