/**
 * V8 optimises much of PGlite in background threads, which costs more than a test's short life gets back.
 * With this budget it optimises only what stays hot.
 */
export const WASM_FLAGS = ['--wasm-tiering-budget=500000000'];
