import { env, waitUntil } from 'cloudflare:workers';
import { createReporter } from 'rollcall-client';

const reporter = createReporter({ url: env.URL, key: 'k', workspaceId: 'ws', waitUntil, onError() {} });
// Where a Worker may use no random values, timers or I/O.
reporter.operation({ operation: 'at-start', outcome: 'success' });

export default {
  fetch(request, _, context) {
    const operation = new URL(request.url).pathname.slice(1);
    const own = { url: env.URL, key: 'k', workspaceId: 'ws', waitUntil: (sending) => context.waitUntil(sending) };
    (operation === 'own' ? createReporter(own) : reporter).operation({ operation, outcome: 'success' });
    return new Response('done');
  },
};
