export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The launcher's YAML reader turns a name of digits into a number. */
export function textOf(value: unknown): string | undefined {
  return (typeof value === 'string' && value) || typeof value === 'number' ? String(value) : undefined;
}

/** Such as ENOENT. Never the message, which may quote a header or a file's content. */
export function codeOf(error: unknown): string | undefined {
  return isRecord(error) ? (textOf(error.code) ?? codeOf(error.cause)) : undefined;
}
