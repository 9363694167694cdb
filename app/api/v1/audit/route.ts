import { auditQuery, listAudit } from '@/lib/access/audit/list-audit';
import { auditList } from '@/lib/access/audit/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List the audit log of all environments, newest first',
    right: 'admin',
    workload: 'heavy',
    query: auditQuery,
    reply: auditList,
  },
  ({ db, query }) => listAudit(db, query),
);
