import { toResponse } from '@/lib/api/problem';
import { getRuntime } from '@/lib/runtime';

export const GET = async (request: Request): Promise<Response> => toResponse(await getRuntime().scrape(request));
