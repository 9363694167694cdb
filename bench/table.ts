export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

export const times = (value: number, yardstick: number): string => `${(value / yardstick).toFixed(2)} ×`;

export const row = (work: string, ...results: string[]): void => console.log(`| ${work} | ${results.join('; ')} |`);
