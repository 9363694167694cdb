import type { ReactNode } from 'react';

/** Suggestions for an input whose `list` is `id`. */
export function TimeZones({ id }: { id: string }): ReactNode {
  return (
    <datalist id={id}>
      {[...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => (
        <option key={zone} value={zone} />
      ))}
    </datalist>
  );
}
