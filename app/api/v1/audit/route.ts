import { route } from '@/lib/api/route';
import { auditQuery, listAudit } from '@/lib/audit/list-audit';
import { auditList } from '@/lib/audit/replies';

export const GET = route(
  {
    summary: 'List the audit log of all environments, newest first',
    right: 'admin',
    query: auditQuery,
    reply: auditList,
  },
  ({ db, query }) => listAudit(db, query),
);
