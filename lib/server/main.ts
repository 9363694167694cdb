import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { readSettings, type Settings } from '@/lib/core/settings';
import manifest from '@/package.json' with { type: 'json' };

interface Invocation {
  settings: Settings;
  operands: string[];
  options: Record<string, string | undefined>;
  buildPages: () => Promise<void>;
}

interface Command {
  summary: string;
  /** One that ends in `…` may be repeated. */
  operands?: string[];
  /** As `--help` shows them. */
  options?: string[];
  /** Imports its code when run, so that libraries load after NODE_ENV is set. */
  run: (invocation: Invocation) => Promise<void>;
}

const COMMANDS: Record<string, Command> = {
  start: {
    summary: 'Serve the pages and receive events (the default)',
    run: async ({ settings, buildPages }) => (await import('./serve')).serve(settings, { buildPages }),
  },
  demo: {
    summary: 'Start, with a simulated fleet in the "demo" environment',
    run: async ({ settings, buildPages }) => (await import('./serve')).serve(settings, { buildPages, demo: true }),
  },
  dev: {
    summary: 'Start, and reload pages as their sources change (in a clone)',
    run: async ({ settings }) => (await import('./serve')).serve(settings, { dev: true }),
  },
  build: {
    summary: 'Build now, so that the next start is quick (in a clone)',
    run: ({ buildPages }) => buildPages(),
  },
  import: {
    summary: 'Send saved events to a running server, with the key in ROLLCALL_KEY',
    operands: ['FILE…'],
    options: ['[--url URL]'],
    run: async ({ settings, operands, options }) =>
      (await import('@/lib/ingest/import/command')).importCommand(settings, operands, options.url),
  },
  gate: {
    summary: 'Ask a running server whether a release is worse, with the key in ROLLCALL_KEY',
    options: ['--service NAME', '--release NAME', '[--baseline NAME]', '[--wait 30m]', '[--env NAME]', '[--url URL]'],
    run: async ({ settings, options }) => (await import('./gate/command')).gateCommand(settings, options),
  },
  config: {
    summary: "Print a running server's configuration as YAML, or apply a file, with the key in ROLLCALL_KEY",
    operands: ['export|apply', '[FILE]'],
    options: ['[--dry-run]', '[--prune]', '[--url URL]'],
    run: async ({ settings, operands, options }) =>
      (await import('./config/command')).configCommand(settings, operands, options),
  },
  backup: {
    summary: 'Save the whole database to a new file',
    operands: ['FILE'],
    run: async ({ settings, operands }) => (await import('./backup/commands')).backupCommand(settings, operands[0]),
  },
  restore: {
    summary: 'Load a backup into an empty database, of either kind',
    operands: ['FILE'],
    run: async ({ settings, operands }) => (await import('./backup/commands')).restoreCommand(settings, operands[0]),
  },
  'reset-password': {
    summary: "Print a one-time link that sets a user's password",
    operands: ['[email]'],
    run: async ({ settings, operands }) => (await import('./reset-password')).resetPassword(settings, operands[0]),
  },
};

/** The options that take no value. One that is given is '' in `Invocation.options`. */
const SWITCHES = ['dry-run', 'prune'];

const optionsOf = (command: Command | undefined): string[] =>
  command?.options?.join(' ').match(/(?<=--)[a-z-]+/g) ?? [];

function help(): string {
  const line = (usage: string, summary: string): string =>
    `  ${usage.length < 28 ? usage.padEnd(28) : `${usage}\n${' '.repeat(30)}`}${summary}`;
  return [
    'Usage: rollcall [command]\n',
    ...Object.entries(COMMANDS).map(([name, { summary, operands = [], options = [] }]) =>
      line([name, ...operands, ...options].join(' '), summary),
    ),
    line('--help, --version', 'Print this, or the version'),
    '\nSettings are environment variables, such as PORT and DATABASE_URL: see docs/reference/settings.md.',
  ].join('\n');
}

/** Resolves when the command is over. An error's message is for the person who ran it. */
export async function main(args: string[], buildPages: () => Promise<void>): Promise<void> {
  const options = {
    help: { type: 'boolean', short: 'h' },
    version: { type: 'boolean', short: 'v' },
    ...Object.fromEntries(
      Object.values(COMMANDS)
        .flatMap(optionsOf)
        .map((name) => [name, { type: SWITCHES.includes(name) ? 'boolean' : 'string' } as const]),
    ),
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const [name = 'start', ...operands] = positionals;
  if (values.help || name === 'help') return console.log(help());
  // Only by itself: `gate --version 1.2` must not end with the code of a pass.
  if (values.version && positionals.length === 0) return console.log(manifest.version);

  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  const known = optionsOf(command);
  const option = Object.keys(values).find((given) => !known.includes(given));
  const hint =
    known.length > 0 ? `Use ${command?.options?.join(' ')}.` : 'Settings are environment variables, as in PORT=8080.';
  if (option) throw new Error(`There is no option "${option}". ${hint}`);
  if (!command) throw new Error(`There is no command "${name}". Try one of: ${Object.keys(COMMANDS).join(', ')}.`);
  const given: Invocation['options'] = {};
  for (const [option, value] of Object.entries(values)) {
    if (SWITCHES.includes(option)) {
      if (value !== true) throw new Error(`--${option} takes no value.`);
      given[option] = '';
    } else if (typeof value === 'string' && !value.startsWith('--')) given[option] = value;
    else throw new Error(`--${option} needs ${option === 'url' ? 'an address' : 'a value'} after it.`);
  }
  const extra = command.operands?.at(-1)?.endsWith('…') ? undefined : operands[command.operands?.length ?? 0];
  if (extra !== undefined) throw new Error(`The command "${name}" does not take "${extra}".`);

  if (existsSync('.env')) process.loadEnvFile('.env');
  Object.assign(process.env, { NODE_ENV: name === 'dev' ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  await command.run({ settings: readSettings(process.env), operands, options: given, buildPages });
}
