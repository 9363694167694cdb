import { History } from 'lucide-react';
import type { ReactNode } from 'react';

export function CatchingUp(): ReactNode {
  return (
    <p role="status" className="flex gap-2 rounded-lg bg-warn-soft px-4 py-2.5 text-warn">
      <History aria-hidden className="mt-0.5 size-4 shrink-0" />
      <span>
        <strong className="font-semibold">History is catching up,</strong> after an upgrade or a change of groups. These
        figures may still change.
      </span>
    </p>
  );
}
