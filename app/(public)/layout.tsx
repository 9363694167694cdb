import type { Metadata } from 'next';
import type { ReactNode } from 'react';

export const metadata: Metadata = { robots: { index: false } };

export default function PublicLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto grid w-full max-w-104 gap-6 px-4 pt-[12vh] pb-12">
      <p className="flex items-center justify-center gap-2 font-semibold text-lg tracking-tight">
        <span aria-hidden className="size-7 bg-[url(/icons/plain.svg)] bg-contain" />
        Rollcall
      </p>
      {children}
    </main>
  );
}
