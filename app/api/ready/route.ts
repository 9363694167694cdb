import { toResponse } from '@/lib/core/api/problem';
import { checkReady } from '@/lib/server/health/check-health';
import { getRuntime } from '@/lib/web/runtime';

export const GET = async (): Promise<Response> => toResponse(await checkReady(getRuntime()));
