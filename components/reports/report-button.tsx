'use client';

import type { ReactNode } from 'react';

export function ReportButton(_: { workspaceId: string; operationRef: string }): ReactNode {
  return null;
}
