import { route } from '@/lib/api/route';
import { prepareReport, reportRequest } from '@/lib/reports/prepare-report';
import { preparedReport } from '@/lib/reports/replies';

export const POST = route(
  {
    summary: 'Prepare the report of an operation, and send nothing',
    right: 'respond',
    body: reportRequest,
    reply: preparedReport,
    status: 201,
  },
  (call) => prepareReport(call, call.body),
);
