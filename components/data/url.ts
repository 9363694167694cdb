export const DEFAULT_ENV = 'production';

export type Params = Record<string, string | number | boolean | readonly string[] | null | undefined>;

/** Empty values are left out, and lists are joined by commas. */
export function withParams(path: string, params: Params = {}): string {
  const [base = '', query] = path.split('?');
  const search = new URLSearchParams(query);
  for (const [name, value] of Object.entries(params)) {
    const text = String(value ?? '');
    if (text !== '') search.set(name, text);
  }
  const text = search.toString();
  return text ? `${base}?${text}` : base;
}
