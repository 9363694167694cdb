/** The driver's own words on one line. Drizzle's wrapper repeats the statement and its parameters, which may be private. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return causeOf(error.errors[0]);
  if (error instanceof Error && 'params' in error && error.cause) return causeOf(error.cause);
  return (error instanceof Error ? error.message : String(error)).replace(/\s+/g, ' ').replace(/\.$/, '');
}
