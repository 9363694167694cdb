import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { CONTROL } from './input';

/** The browser's own select: it has type-ahead, and a phone's picker. `className` sizes it. */
export function Select({ className, ...props }: ComponentProps<'select'>): ReactNode {
  return (
    <span className={clsx('relative inline-flex min-w-0', className)}>
      <select className={clsx(CONTROL, 'w-full appearance-none truncate pr-7 pl-2.5')} {...props} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-muted" />
    </span>
  );
}
