'use client';

import type { ReactNode } from 'react';
import { CallerProvider } from '@/components/data/caller';
import { EnvLink, useEnv } from '@/components/data/env';
import { AccountMenu } from '@/components/features/auth/account-menu';
import { SearchBox } from '@/components/features/search/search-box';
import { FleetStatusContext, useLiveFleetStatus } from '@/components/shared/status/fleet-status';
import type { Caller } from '@/lib/access/auth/caller';
import { DemoBanner } from './demo-banner';
import { DisplayMenu } from './display-menu';
import { EnvSwitcher } from './env-switcher';
import { FailingChannels } from './failing-channels';
import { FreshnessLabel, StaleBanner } from './freshness-notice';
import { HistoryLag } from './history-lag';
import { LowDisk } from './low-disk';
import { Nav } from './nav';
import { useTabStatus } from './use-tab-status';

function Frame({ caller, children }: { caller: Caller; children: ReactNode }): ReactNode {
  const env = useEnv();
  const status = useLiveFleetStatus();
  useTabStatus(status.headline);
  return (
    <FleetStatusContext value={status}>
      <div data-stale={status.freshness.warning !== null}>
        <header className="border-b bg-surface">
          <a href="#content" className="not-focus:sr-only absolute z-50 m-2 rounded-md bg-surface px-3 py-2">
            Skip to the content
          </a>
          <div className="gutter flex items-center gap-x-1 gap-y-2 pt-2.5 pb-1.5 max-md:flex-wrap md:pb-2.5">
            <EnvLink
              href="/"
              className="mr-2 flex shrink-0 items-center gap-2 font-semibold text-[15px] tracking-tight"
            >
              <span aria-hidden className="size-6 bg-[url(/icons/plain.svg)] bg-contain" />
              <span className="max-sm:sr-only">Rollcall</span>
            </EnvLink>
            <EnvSwitcher caller={caller} />
            <SearchBox key={env} className="max-md:order-last max-md:w-full md:ml-2 md:w-96" />
            <div className="grow" />
            <FreshnessLabel />
            <DisplayMenu />
            <AccountMenu caller={caller} />
          </div>
          <Nav />
          <FailingChannels />
          <LowDisk />
          <HistoryLag />
          <DemoBanner />
        </header>
        <StaleBanner />
        {/* Keyed, so that no selection or new key carries over into another environment. */}
        <main key={env} id="content" tabIndex={-1} className="gutter grid grid-cols-1 gap-4 pt-4 pb-20 outline-none">
          {children}
        </main>
      </div>
    </FleetStatusContext>
  );
}

export function Shell({ caller, children }: { caller: Caller; children: ReactNode }): ReactNode {
  return (
    <CallerProvider caller={caller}>
      <Frame caller={caller}>{children}</Frame>
    </CallerProvider>
  );
}
