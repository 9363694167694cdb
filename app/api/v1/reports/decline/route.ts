import { route } from '@/lib/api/route';
import { declineReport } from '@/lib/reports/decline-report';
import { handleRequest } from '@/lib/reports/handles';
import { reportResult } from '@/lib/reports/replies';

export const POST = route(
  { summary: 'Discard a prepared report', right: 'respond', body: handleRequest, reply: reportResult },
  (call) => declineReport(call, call.body.handle),
);
