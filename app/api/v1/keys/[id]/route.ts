import { route } from '@/lib/api/route';
import { keySummary } from '@/lib/auth/replies';

export const DELETE = route({ right: 'admin', reply: keySummary }, ({ access, params }) =>
  access.revokeKey(params.id ?? ''),
);
