import { failureReply } from '@/lib/api/fault';
import { toResponse } from '@/lib/api/problem';
import type { RouteHandler } from '@/lib/api/route';
import { getRuntime } from '@/lib/runtime';

export const POST: RouteHandler = async (request, { params }) => {
  try {
    return await getRuntime().access.act((await params).action ?? '', request);
  } catch (error) {
    return toResponse(failureReply(getRuntime().log, request, error));
  }
};
