export { createConsoleReporter } from './console-reporter.js';
export { createReporter } from './create-reporter.js';
export type { ReporterOptions, ReporterProblem } from './options.js';
