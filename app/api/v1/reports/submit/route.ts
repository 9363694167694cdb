import { route } from '@/lib/api/route';
import { handleRequest } from '@/lib/reports/handles';
import { reportResult } from '@/lib/reports/replies';
import { submitReport } from '@/lib/reports/submit-report';

export const POST = route({ right: 'respond', body: handleRequest, reply: reportResult }, (call) =>
  submitReport(call, call.body.handle),
);
