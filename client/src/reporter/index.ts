export { createConsoleReporter } from './console-reporter.js';
