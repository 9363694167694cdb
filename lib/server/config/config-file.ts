import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { VARIABLE } from '@/lib/alerting/config/requests';
import { CHANNEL_KINDS } from '@/lib/alerting/notifications/channels';
import type { FieldError } from '@/lib/core/api/problem';
import { isRecord } from '@/lib/core/collections';

type Env = Record<string, string | undefined>;

export interface ConfigFile {
  /** JSON, with each secret whose variable is set. */
  body: string;
  /** The variables that it names and that are not set. */
  unset: string[];
  /** The error as `FILE:LINE: FIELD: MESSAGE`. */
  locate(error: FieldError): string;
}

/** Where the field starts, or else the nearest thing around it. A name may itself hold dots. */
function offsetOf(document: Document, field: string): number {
  let [node, rest, offset]: [unknown, string, number] = [document.contents, `${field}.`, 0];
  while (isMap(node) || isSeq(node)) {
    const children = isMap(node)
      ? node.items.map(({ key, value }) => ({ name: `${isScalar(key) ? String(key.value) : ''}.`, start: key, value }))
      : node.items.map((value, place) => ({ name: `${place}.`, start: value, value }));
    const [child] = children.filter(({ name }) => rest.startsWith(name)).sort((a, b) => b.name.length - a.name.length);
    if (!child) break;
    offset = (isNode(child.start) && child.start.range?.[0]) || offset;
    [node, rest] = [isAlias(child.value) ? child.value.resolve(document) : child.value, rest.slice(child.name.length)];
  }
  return offset;
}

/** Returns the variables that are not set. Their fields stay as they are, which tells the server to keep its value. */
function fillSecrets(channels: unknown, env: Env, refuse: (error: FieldError) => never): string[] {
  const unset = new Set<string>();
  for (const [name, channel] of Object.entries(isRecord(channels) ? channels : {})) {
    if (!isRecord(channel)) continue;
    const kind = Object.entries(CHANNEL_KINDS).find(([known]) => known === channel.kind)?.[1];
    for (const field of kind?.secretFields.filter((one) => channel[one] != null) ?? []) {
      const message = `This is a secret. Put it in an environment variable, and write \${ITS_NAME} here.`;
      const variable =
        VARIABLE.exec(String(channel[field]))?.[1] ?? refuse({ field: `channels.${name}.${field}`, message });
      // A value that was read from a file often ends in a line break.
      const value = env[variable]?.replace(/[\r\n]+$/, '');
      if (value) channel[field] = value;
      else unset.add(variable);
    }
  }
  return [...unset];
}

/** Its errors name the line, and never quote it: it may hold a secret. */
export function readConfigFile(name: string, saved: string, env: Env): ConfigFile {
  const text = saved.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, stringKeys: true });
  const placed = (offset: number, message: string): string => `${name}:${lineCounter.linePos(offset).line}: ${message}`;
  const fail = (offset: number, message: string): never => {
    throw new Error(placed(offset, message));
  };
  const locate = ({ field, message }: FieldError): string => {
    const hint = /expected string, received (?:number|boolean)/.test(message) ? '. Put it in quotes.' : '';
    return placed(offsetOf(document, field), `${field && `${field}: `}${message}${hint}`);
  };

  if (text.includes('\uFFFD')) fail(text.indexOf('\uFFFD'), 'This is not UTF-8. Save the file as UTF-8.');
  // From a web page or a chat. YAML takes it for a letter.
  const hardSpace = text.search(/(?:^ *|^[^#\n:"']*:)\u00A0/m);
  if (hardSpace >= 0) fail(hardSpace, 'This line has a no-break space. Type a plain space in its place.');
  for (const { pos, code, message } of [...document.errors, ...document.warnings])
    fail(
      pos[0],
      code === 'MULTIPLE_DOCS' ? 'The file must hold one YAML document.' : `${message.replace(/: ".*/s, '')}.`,
    );
  visit(document, {
    // JSON would turn it into null, which means "not set".
    Scalar(_, { value, range }) {
      if (typeof value === 'number' && !Number.isFinite(value)) fail(range?.[0] ?? 0, 'This number is not finite.');
    },
    Alias(_, alias, around) {
      const source = alias.resolve(document);
      if (!source || around.includes(source)) fail(alias.range?.[0] ?? 0, 'An alias needs a whole anchor above it.');
    },
  });
  if (!isMap(document.contents)) fail(0, 'The file must have "channels:" or "environments:" at its top.');

  // By way of JSON, so that channels which share an anchor are filled in one by one.
  const config: Record<string, unknown> = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 10_000 })));
  const unset = fillSecrets(config.channels, env, (error) => {
    throw new Error(locate(error));
  });
  return { body: JSON.stringify(config), unset, locate };
}
