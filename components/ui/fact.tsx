import type { ReactNode } from 'react';

/** One term of a `dl` of headline figures. */
export function Fact({ name, note, children }: { name: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{name}</dt>
      <dd className="font-semibold text-lg tabular-nums tracking-tight">{children}</dd>
      {note && <dd className="wrap-anywhere text-muted text-xs">{note}</dd>}
    </div>
  );
}
