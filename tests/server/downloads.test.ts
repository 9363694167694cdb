import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { CLIENT_FILES } from '@/lib/web/client-files';
import manifest from '@/package.json' with { type: 'json' };
import { serverForBlock } from '@/tests/support/in-process';
import { hasProgram } from '@/tests/support/programs';
import { buildClients, DOWNLOADS } from '../../scripts/build.mjs';

const server = serverForBlock();
beforeAll(buildClients);

test.each(Object.values(CLIENT_FILES))('%s needs no key, and no cache may keep an old one', async (file) => {
  const reply = await fetch(`${server.url}/downloads/${file}?from=docs`);
  expect([reply.status, reply.headers.get('cache-control')]).toEqual([200, 'no-cache']);
  expect(Buffer.from(await reply.arrayBuffer()).equals(readFileSync(join(DOWNLOADS, file)))).toBe(true);
  expect((await fetch(`${server.url}/downloads/${file}`, { method: 'HEAD' })).status).toBe(200);
});

test.each(['rollcall-client-0.1.0.tgz', 'sources.sha256', '..%2Fmain.js', ''])(
  'a download of "%s" gets 404, with the files that there are',
  async (file) => {
    const reply = await fetch(`${server.url}/downloads/${file}`);
    expect([reply.status, await reply.text()]).toEqual([404, expect.stringContaining(CLIENT_FILES.npm)]);
  },
);

test.skipIf(!hasProgram('python3.9'))('Python finds the wheel’s metadata, and a true record of every file', () => {
  const script = `
import base64, hashlib, importlib.metadata, json, sys, zipfile
[package] = importlib.metadata.distributions(path=[sys.argv[1]])
wheel = zipfile.ZipFile(sys.argv[1])
assert sorted(map(str, package.files)) == sorted(wheel.namelist())
for file in package.files:
    if file.name != "RECORD":
        data = wheel.read(str(file))
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        assert (file.hash.mode, file.hash.value, file.size) == ("sha256", digest, len(data)), file
print(json.dumps({**package.metadata, "files": wheel.namelist()}))`;
  const found = JSON.parse(String(execFileSync('python3.9', ['-c', script, join(DOWNLOADS, CLIENT_FILES.pip)])));
  expect(CLIENT_FILES.pip).toBe(`${found.Name}-${found.Version}-py3-none-any.whl`);
  expect(found['Requires-Python']).toBe('>=3.9');
  const sources = readdirSync('python/rollcall').filter((file) => file !== '__pycache__');
  expect(found.files).toEqual(expect.arrayContaining(sources.map((file) => `rollcall/${file}`)));
});

test('the clients have the version of the server', () => {
  expect(CLIENT_FILES.npm).toBe(`rollcall-client-${manifest.version}.tgz`);
});
