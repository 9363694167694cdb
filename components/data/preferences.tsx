'use client';

import { IANAZone } from 'luxon';
import { useSearchParams } from 'next/navigation';
import { createContext, type ReactNode, useContext, useMemo, useState, useSyncExternalStore } from 'react';
import { type Preferences, writePreferences } from './preference-cookies';

type Choice = [Preferences, (change: Partial<Preferences>) => void];

const Context = createContext<Choice>([{ theme: 'system', zone: 'local' }, () => {}]);

export function PreferencesProvider({ initial, children }: { initial: Preferences; children: ReactNode }): ReactNode {
  const [preferences, setPreferences] = useState(initial);
  const choice = useMemo((): Choice => {
    function change(part: Partial<Preferences>): void {
      const next = { ...preferences, ...part };
      document.documentElement.dataset.theme = next.theme;
      writePreferences(next);
      setPreferences(next);
    }
    return [preferences, change];
  }, [preferences]);
  return <Context value={choice}>{children}</Context>;
}

export const usePreferences = (): Choice => useContext(Context);

const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const never = (): (() => void) => () => {};

/** The IANA zone that times are shown in: the URL's `tz`, else the person's choice of local or UTC. */
export function useZone(): string {
  const [{ zone }] = usePreferences();
  const linked = useSearchParams().get('tz');
  const local = useSyncExternalStore(
    never,
    () => LOCAL_ZONE,
    () => 'UTC',
  );
  if (linked && IANAZone.create(linked).isValid) return linked;
  return zone === 'utc' ? 'UTC' : local;
}
