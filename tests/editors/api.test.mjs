import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { opinion, pawlAt, pawlWith, setReview, startApi } from '../panel/api.mjs';
import { makeProject } from '../support/project.mjs';

const PASS = opinion('pass');

function changed() {
  const project = makeProject();
  setReview(project, { panel: ['claude-a'] });
  project.write({ 'src/a.js': 'exports.a = 1;\n' });
  project.git('add', '-A');
  return project;
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

test("Pawl's own key comes first, then a gateway's token, and only one is sent", async () => {
  const seen = [];
  const server = createServer(({ headers }, response) => {
    seen.push(`${headers['x-api-key'] ?? ''}${headers.authorization ?? ''}`);
    response.writeHead(401).end('{}');
  });
  const api = { env: { ANTHROPIC_BASE_URL: `http://${await listening(server)}`, ANTHROPIC_API_KEY: 'key' } };
  const project = changed();
  const withToken = await pawlAt(api, project, 'review', { env: { ANTHROPIC_AUTH_TOKEN: 'token' } });
  await pawlAt(api, project, 'review', { env: { ANTHROPIC_AUTH_TOKEN: 'token', PAWL_API_KEY: 'own' } });
  server.close();
  expect(seen).toEqual(['Bearer token', expect.stringMatching(/^(Bearer )?own$/)]);
  expect(withToken.out).toContain('Check ANTHROPIC_AUTH_TOKEN');
  expect(project.pawl('review').err).toContain('Set PAWL_API_KEY');
});

test('a proxy is used, unless NO_PROXY names the host', async () => {
  const api = await startApi(() => PASS);
  const { port } = new URL(api.env.ANTHROPIC_BASE_URL);
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const [HTTP_PROXY, project] = [await listening(proxy), changed()];
  for (const env of [{ HTTP_PROXY }, { HTTP_PROXY, no_proxy: '127.0.0.1' }]) {
    const { code, err } = await pawlAt(api, project, 'review', { env });
    expect([code, tunnels], err).toEqual([0, [`127.0.0.1:${port}`]]);
    expect(err).not.toContain('Warning');
  }
  expect((await pawlAt(api, project, 'review', { env: { HTTPS_PROXY: 'ftp://x' } })).code).toBe(2);
  proxy.close();
  api.close();
});

test('an overload in mid-stream is tried again', async () => {
  const { code, requests } = await pawlWith(
    (_, n) => (n === 1 ? { text: PASS, cut: 'error' } : PASS),
    changed(),
    'review',
  );
  expect([code, requests.length]).toEqual([0, 2]);
});
