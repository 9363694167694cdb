import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** Scrolls sideways, by keyboard too, when it does not fit. Use plain `thead` and `tbody` inside. */
export function Table({ label, className, ...props }: ComponentProps<'table'> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y: a scrolling box must take focus and have a name
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={clsx('w-full border-collapse text-left', className)} {...props} />
    </div>
  );
}

export function Tr({ className, ...props }: ComponentProps<'tr'>): ReactNode {
  return <tr className={clsx('border-t hover:bg-canvas', className)} {...props} />;
}

export function Th({ className, ...props }: ComponentProps<'th'>): ReactNode {
  const look = 'h-9 whitespace-nowrap px-3 font-medium text-muted text-xs first:pl-4 last:pr-4';
  return <th scope="col" className={clsx(look, className)} {...props} />;
}

export function Td({ className, ...props }: ComponentProps<'td'>): ReactNode {
  return <td className={clsx('px-3 py-2 first:pl-4 last:pr-4', className)} {...props} />;
}
