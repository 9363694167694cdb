import { z } from 'zod';
import { demoForm, joinForm, passwordForm, resetForm, setupForm, signInForm } from '@/lib/access/auth/forms';
import { json, needs, type Operation, pathParameter, plain, refusals } from './operation';
import { bodySchema, type ReplySchemas } from './schemas';

const FORMS = {
  'sign-in': signInForm,
  join: joinForm,
  setup: setupForm,
  reset: resetForm,
  password: passwordForm,
  demo: demoForm,
};

const okReply = z.object({ status: z.literal('ok') });

/** The routes that are neither endpoints nor made by `route`. */
export const describeOthers = ({ describe }: ReplySchemas): Record<string, Operation> => ({
  'GET /api/health': {
    summary: 'Check that the database and background jobs are healthy',
    security: [],
    responses: {
      200: {
        description: 'The database and background jobs are healthy.',
        content: json(describe(okReply)),
      },
      ...refusals(503),
    },
  },
  'GET /api/ready': {
    summary: 'Check that this process can take events',
    security: [],
    responses: { 200: { description: 'It can take events.', content: json(describe(okReply)) }, ...refusals(503) },
  },
  'GET /metrics': {
    summary: "Get Prometheus metrics for this process and the caller's environments",
    security: needs('read'),
    responses: { 200: { description: 'OK', content: plain('text/plain') }, ...refusals(401, 403, 500, 503) },
  },
  'POST /api/pagerduty': {
    summary: 'Receive a V3 webhook from PagerDuty, signed in X-PagerDuty-Signature',
    security: [],
    requestBody: { required: true, content: json({ type: 'object' }) },
    responses: {
      200: { description: 'The signature fits.', content: json(describe(z.object({ acknowledged: z.boolean() }))) },
      ...refusals(400, 403, 413, 500, 503),
    },
  },
  'POST /api/mcp': {
    summary: 'Call read-only tools over the Model Context Protocol (stateless Streamable HTTP)',
    security: needs('read'),
    parameters: [{ name: 'env', in: 'query', schema: { type: 'string', default: 'production' } }],
    requestBody: { required: true, content: json({ type: 'object', description: 'One JSON-RPC message.' }) },
    responses: {
      200: { description: 'The JSON-RPC response.', content: json({ type: 'object' }) },
      202: { description: 'A notification was accepted.' },
      ...refusals(400, 401, 403, 413, 500, 503),
    },
  },
  'GET /api/v1/openapi.json': {
    summary: 'Get this OpenAPI document',
    security: [],
    responses: { 200: { description: 'OK', content: json({ type: 'object' }) } },
  },
  'POST /api/auth/[action]': {
    summary: 'Sign a browser in or out, or change its password',
    security: [],
    parameters: [pathParameter('action', { type: 'string', enum: [...Object.keys(FORMS), 'sign-out'] })],
    requestBody: {
      required: false,
      content: json({ anyOf: Object.entries(FORMS).map(([title, form]) => ({ title, ...bodySchema(form) })) }),
    },
    responses: {
      200: { description: 'Sets or clears the cookie.', content: json(describe(z.object({ signed_in: z.boolean() }))) },
      ...refusals(400, 403, 404, 409, 410, 413, 429, 500, 503),
    },
  },
  'GET /api/auth/oidc/[step]': {
    summary: 'Start single sign-on, or handle the provider’s callback',
    security: [],
    parameters: [pathParameter('step', { type: 'string', enum: ['start', 'callback'] })],
    responses: { 303: { description: 'Redirects to the next step.' }, ...refusals(404, 500, 503) },
  },
});
