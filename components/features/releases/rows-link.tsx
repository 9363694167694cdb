import clsx from 'clsx';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { serviceParams } from '@/components/shared/filters/service-chip';
import type { Comparison } from '@/lib/analysis/releases/replies';
import type { Side } from '@/lib/analysis/releases/vocabulary';
import type { Rows } from './rows';

interface RowsLinkProps {
  reply: Comparison;
  side?: Side;
  rows: Rows;
  className?: string;
  children: ReactNode;
}

/** Leads to the rows behind a figure, in the comparison's service, workspace, group and range. */
export function RowsLink({ reply, side, rows: [path, params], className, children }: RowsLinkProps): ReactNode {
  const { workspace_id, group, no_group, owner, from, to } = reply;
  // The fleet is always shown as it is now.
  const scope = {
    workspace_id,
    group,
    no_group: no_group || null,
    owner,
    ...(side && { release: reply[side].release, ...serviceParams(reply[side].service) }),
    ...(path !== '/' && { from, to }),
  };
  return (
    <EnvLink
      href={path}
      params={{ ...scope, ...params }}
      className={clsx('underline decoration-line-strong underline-offset-3 hover:decoration-current', className)}
    >
      {children}
    </EnvLink>
  );
}
