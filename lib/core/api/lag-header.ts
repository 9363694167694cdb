/** On a reply of history, when there is a read replica: how many milliseconds it is behind the primary. */
export const LAG_HEADER = 'rollcall-lag-ms';
