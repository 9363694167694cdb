import { route } from '@/lib/api/route';
import { listDeliveries } from '@/lib/notify/list-deliveries';
import { deliveryList } from '@/lib/notify/replies';
import { deliveriesQuery } from '@/lib/notify/requests';

export const GET = route(
  {
    summary: 'List notifications with their tries, newest first',
    right: 'read',
    query: deliveriesQuery,
    reply: deliveryList,
  },
  (call) => listDeliveries(call, call.query),
);
