import { route } from '@/lib/api/route';
import { memberList } from '@/lib/auth/replies';
import { listMembers } from '@/lib/auth/team';

export const GET = route({ summary: 'List the members', right: 'admin', reply: memberList }, ({ db }) =>
  listMembers(db),
);
