import { isProblem, problemReply, toResponse } from '@/lib/api/problem';
import type { RouteHandler } from '@/lib/api/route';
import { getRuntime } from '@/lib/runtime';

export const GET: RouteHandler = async (request, { params }) => {
  try {
    return await getRuntime().access.singleSignOn((await params).step ?? '', request);
  } catch (error) {
    if (isProblem(error)) return toResponse(problemReply(error));
    throw error;
  }
};
