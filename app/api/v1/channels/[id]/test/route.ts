import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { testResult } from '@/lib/notify/replies';
import { sendTest } from '@/lib/notify/send-test';

export const POST = route(
  {
    summary: 'Send a test message at once, and tell whether it went through',
    right: 'admin',
    id: serial,
    reply: testResult,
  },
  (call) => sendTest(call, call.id),
);
