export { observeToolCall, type ToolCallOptions, type ToolRequest } from './observe-tool-call.js';
