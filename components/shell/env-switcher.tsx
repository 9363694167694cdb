import { usePathname, useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useEnv, useHref } from '@/components/data/env';
import { DEFAULT_ENV } from '@/components/data/url';
import { useFacets } from '@/components/shared/filters/use-facets';
import { Select } from '@/components/ui/select';
import type { Caller } from '@/lib/access/auth/caller';
import { pageAt } from './tabs';

export function EnvSwitcher({ caller }: { caller: Caller }): ReactNode {
  const env = useEnv();
  const href = useHref();
  const router = useRouter();
  const path = usePathname();
  const { data, refetch } = useFacets();
  const allowed = caller.env ? [caller.env] : [DEFAULT_ENV, ...(data?.environments ?? [])];
  return (
    <Select
      aria-label="Environment"
      value={env}
      onFocus={() => refetch()}
      // Filters and agents belong to one environment, so they are left behind.
      onChange={(event) => router.push(href(pageAt(path)?.href ?? path, { env: event.target.value }))}
      className="max-w-32 sm:max-w-44"
    >
      {[...new Set([...allowed, env])].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}
