import { listDeliveries } from '@/lib/alerting/notifications/list-deliveries';
import { deliveryList } from '@/lib/alerting/notifications/replies';
import { deliveriesQuery } from '@/lib/alerting/notifications/requests';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List notifications with their delivery attempts, newest first',
    right: 'read',
    workload: 'heavy',
    query: deliveriesQuery,
    reply: deliveryList,
  },
  (call) => listDeliveries(call, call.query),
);
