import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { testResult } from '@/lib/notify/replies';
import { sendTest } from '@/lib/notify/send-test';

export const POST = route({ right: 'admin', reply: testResult }, (call) => sendTest(call, parseId(call.params)));
