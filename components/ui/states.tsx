import { Inbox, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, action, children }: EmptyProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-4 py-10 text-center">
      <span className="mb-3 grid size-9 place-items-center rounded-lg border bg-canvas text-muted">
        <Icon aria-hidden className="size-4" />
      </span>
      <p className="font-medium">{title}</p>
      {children && <p className="wrap-anywhere mt-1 max-w-md text-muted">{children}</p>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}

export function Loading({ rows = 4, label = 'Loading' }: { rows?: number; label?: string }): ReactNode {
  const widths = Array.from({ length: rows }, (_, row) => 100 - ((row * 17) % 41));
  return (
    <div role="status" aria-label={label} className="grid gap-4 p-4 motion-safe:animate-pulse">
      {widths.map((width) => (
        <div key={width} className="h-5 rounded bg-subtle" style={{ width: `${width}%` }} />
      ))}
    </div>
  );
}

interface FailedProps {
  error: Error;
  title?: string;
  onRetry?: () => void;
}

export function Failed({ error, title = 'This could not be loaded', onRetry }: FailedProps): ReactNode {
  return (
    <div role="alert">
      <Empty
        title={title}
        icon={TriangleAlert}
        action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  rows?: number;
  children: (data: Data) => ReactNode;
}

/** A read's data once there is some; until then its loading or failed state. */
export function Loaded<Data>({ query, rows, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} onRetry={query.refetch} /> : <Loading rows={rows} />;
}
