'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { createContext, type ReactNode, useContext, useEffect } from 'react';
import type { Caller } from '@/lib/access/auth/caller';
import { useReportedRole } from './reported';

const Context = createContext<Caller | null>(null);

export function CallerProvider({ caller, children }: { caller: Caller; children: ReactNode }): ReactNode {
  const role = useReportedRole();
  const router = useRouter();
  const client = useQueryClient();
  // Not a reload, which would lose what the person is typing.
  useEffect(() => {
    if (role === null || role === caller.role) return;
    router.refresh();
    void client.invalidateQueries();
  }, [role, caller.role, router, client]);
  return <Context value={caller}>{children}</Context>;
}

/** Null on the public pages. */
export const useOptionalCaller = (): Caller | null => useContext(Context);
