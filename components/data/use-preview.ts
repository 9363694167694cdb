import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { ApiError } from './request';
import { type Params, withParams } from './url';
import { useApi } from './use-api';

const PAUSE_MS = 250;

/** Reads once the typing pauses. Without `params` there is nothing to ask yet. */
export function usePreview<Reply>(path: string, params: Params | null): UseQueryResult<Reply, ApiError> {
  const wanted = params && withParams(path, params);
  const [url, setUrl] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setUrl(wanted), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  return useApi<Reply>(url ?? path, undefined, { everyMs: false, enabled: url !== null });
}
