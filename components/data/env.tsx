'use client';

import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import { type ComponentProps, type ReactNode, useCallback } from 'react';
import { useOptionalCaller } from './caller';
import { DEFAULT_ENV, type Params, withParams } from './url';

/** The environment on show: the URL's, else the only one the caller may see, else production. */
export function useEnv(): string {
  const caller = useOptionalCaller();
  return useSearchParams().get('env') || caller?.env || DEFAULT_ENV;
}

/** Builds page and API addresses that stay in the environment on show. */
export function useHref(): (path: string, params?: Params) => string {
  const env = useEnv();
  return useCallback((path, params) => withParams(path, { env: env === DEFAULT_ENV ? null : env, ...params }), [env]);
}

type EnvLinkProps = Omit<ComponentProps<typeof Link>, 'href'> & { href: string; params?: Params };

export function EnvLink({ href, params, ...props }: EnvLinkProps): ReactNode {
  // A list of a hundred links would otherwise cost a hundred server renders.
  return <Link prefetch={false} href={useHref()(href, params)} {...props} />;
}
