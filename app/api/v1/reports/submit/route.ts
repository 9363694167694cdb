import { route } from '@/lib/api/route';
import { handleRequest } from '@/lib/reports/handles';
import { reportResult } from '@/lib/reports/replies';
import { submitReport } from '@/lib/reports/submit-report';

export const POST = route(
  { summary: 'Send a prepared report', right: 'respond', body: handleRequest, reply: reportResult },
  (call) => submitReport(call, call.body.handle),
);
