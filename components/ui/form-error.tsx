import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

export function FormError({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <p role="alert" className="wrap-anywhere flex gap-2 rounded-md bg-danger-soft px-3 py-2 text-danger">
      <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
      {error.message}
    </p>
  );
}
