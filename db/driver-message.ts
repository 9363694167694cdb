/** The driver's own words on one line. Drizzle's wrapper repeats the statement and its parameters, which may be private. */
export function driverMessage(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return driverMessage(error.errors[0]);
  if (error instanceof Error && 'params' in error && error.cause) return driverMessage(error.cause);
  return (error instanceof Error ? error.message : String(error)).replace(/\s+/g, ' ').replace(/\.$/, '');
}
