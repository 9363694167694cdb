import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export const CARD = 'min-w-0 rounded-lg border bg-surface shadow-xs';

export function Card({ className, ...props }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx(CARD, className)} {...props} />;
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding around the body: for tables and lists. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

/** A card with a heading. */
export function Section({ title, description, actions, flush, className, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className={clsx(CARD, flush && 'overflow-clip', className)}>
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 py-3">
        <div className="min-w-0">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="mt-0.5 text-muted text-xs">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      <div className={flush ? 'border-t' : 'px-4 pb-4'}>{children}</div>
    </section>
  );
}
