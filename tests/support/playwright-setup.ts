import { buildPages, buildServer } from '../../scripts/build.mjs';

export default async function setup(): Promise<void> {
  await buildServer();
  await buildPages();
}
