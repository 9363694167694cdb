import { toResponse } from '@/lib/api/problem';
import { getRuntime } from '@/lib/runtime';
import { checkHealth } from '@/lib/server/health';

export const GET = async (): Promise<Response> => toResponse(await checkHealth(getRuntime()));
