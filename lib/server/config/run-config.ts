import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { stringify } from 'yaml';
import type { z } from 'zod';
import { type AppliedConfig, appliedConfig, configuration } from '@/lib/alerting/config/replies';
import type { FieldError } from '@/lib/core/api/problem';
import { problem } from '@/lib/core/api/replies';
import { MINUTE } from '@/lib/core/time';
import { decodeText } from '@/lib/ingest/formats/decode';
import { printable } from '@/lib/ingest/import/report';
import { noAnswer, parseReply, type Target } from '@/lib/ingest/import/upload';
import { readConfigFile } from './config-file';

const MAX_BYTES = 2 * 1024 * 1024;
const REPLY_WITHIN = 5 * MINUTE;
const SIGNS = { add: '+', change: '~', remove: '-' };

interface Write {
  query: URLSearchParams;
  body: string;
  locate(error: FieldError): string;
}

async function call<Reply>({ url, key }: Target, shape: z.ZodType<Reply>, write?: Write): Promise<Reply> {
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(`${url}/api/v1/config?${write?.query ?? ''}`, {
      method: write ? 'PUT' : 'GET',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: write?.body,
      redirect: 'manual',
      signal: AbortSignal.timeout(REPLY_WITHIN),
    });
    reply = parseReply(await response.text());
  } catch (error) {
    throw new Error(`${noAnswer(url, error)} Check that Rollcall runs, or give its address with --url.`);
  }
  const { data } = shape.safeParse(reply);
  if (data && response.ok) return data;
  const { detail = 'This does not look like a Rollcall server. Check --url.', errors } =
    problem.safeParse(reply).data ?? {};
  if (write && errors) throw new Error([...errors.map(write.locate), 'Nothing was changed.'].map(printable).join('\n'));
  throw new Error(printable(`${url} answered ${response.status}: ${detail}`));
}

/** YAML 1.1, which many tools still read, would take 22:00 for a number. */
export const exportYaml = async (target: Target): Promise<string> =>
  stringify(await call(target, configuration), { compat: 'yaml-1.1', lineWidth: 0 });

function report({ changes, warnings }: AppliedConfig, unset: string[], dryRun: boolean): string[] {
  const count = `${changes.length} ${changes.length === 1 ? 'change' : 'changes'}`;
  return [
    ...changes.flatMap(({ action, item, fields }) => [
      `${SIGNS[action]} ${item}`,
      ...fields.map(
        ({ field, from, to }) => `    ${field}: ${action === 'add' ? to : `${from ?? 'none'} -> ${to ?? 'none'}`}`,
      ),
    ]),
    ...warnings.map((warning) => `Note: ${warning}`),
    ...unset.map((variable) => `Note: ${variable} is not set, so the stored secret stays.`),
    changes.length === 0 ? 'Nothing to change.' : dryRun ? `Dry run: ${count}, not made.` : `Made ${count}.`,
  ];
}

interface Application {
  file: string;
  folder: string;
  env: Record<string, string | undefined>;
  dryRun: boolean;
  prune: boolean;
}

/** Resolves to what to print. */
export async function applyFile(target: Target, { file, folder, env, dryRun, prune }: Application): Promise<string> {
  const path = resolve(folder, file);
  if ((await stat(path)).size > MAX_BYTES) throw new Error(`${file} is over 2 MiB. Split it by environment.`);
  const { body, unset, locate } = readConfigFile(file, decodeText(await readFile(path)), env);
  const query = new URLSearchParams({ dry_run: String(dryRun), prune: String(prune) });
  const applied = await call(target, appliedConfig, { query, body, locate });
  return `${report(applied, unset, dryRun).map(printable).join('\n')}\n`;
}
