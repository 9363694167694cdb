import { route } from '@/lib/api/route';
import { auditQuery, listAudit } from '@/lib/audit/list-audit';
import { auditList } from '@/lib/audit/replies';

export const GET = route({ right: 'admin', query: auditQuery, reply: auditList }, ({ db, query }) =>
  listAudit(db, query),
);
