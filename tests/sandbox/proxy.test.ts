import { afterEach, expect, test, vi } from 'vitest';
import { allowedHosts, checkNetwork, networkFlags, networkSettings } from '../../src/agents/shell/network.js';
import { isAllowed } from '../../src/sandbox/hosts.js';
import { linesOf, PYTHON, python, tryingEach } from '../support/confined.js';
import { fileServer } from '../support/file-server.js';
import { sandboxTest } from '../support/sandbox.js';

afterEach(() => vi.unstubAllEnvs());

const TUNNEL = `
import http.client, os, urllib.request
def tunnel(host):
  connection = http.client.HTTPConnection(os.environ["HTTPS_PROXY"][7:])
  connection.set_tunnel(host)
  connection.request("GET", "/page")
  assert connection.getresponse().read() == b"text"
def direct(host):
  assert urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{host}/page").read() == b"text"
def proxied(host):
  assert urllib.request.urlopen(f"http://{host}/page").read() == b"text"
`;
const waysTo = (host: string) =>
  Object.fromEntries(['proxied', 'tunnel', 'direct'].map((way) => [way, `${way}(${host})`]));

async function reach(hosts: string[], code: string) {
  const refused: string[] = [];
  const network = { hosts, python: PYTHON, onRefused: (request: string) => void refused.push(request) };
  return { worked: linesOf(await python('bubblewrap', TUNNEL + code, { network, memoryMb: 1024 })), refused };
}

sandboxTest('an allowed host is reached in every way, and another port of it in none', async () => {
  const [model, index] = [await fileServer({ '/page': 'text' }), await fileServer({ '/page': 'text' })];
  expect(await reach([model.host], tryingEach(waysTo(`"localhost:${model.port}"`)))).toEqual({
    worked: ['proxied', 'tunnel', 'direct'],
    refused: [],
  });
  const withKey = { query: `urllib.request.urlopen("${index.url}/simple?token=secret")` };
  expect(await reach([model.host], tryingEach({ ...waysTo(`"${index.host}"`), ...withKey }))).toEqual({
    worked: [],
    refused: [`GET ${index.url}/page`, `CONNECT ${index.host}`, `GET ${index.url}/simple`],
  });
  expect(index.requests).toEqual([]);
});

sandboxTest(
  "a server that the agent's own tests start is reached, though their clients use the proxy",
  async () => {
    const serve = `
import http.server, threading
open("page", "w").write("text")
http.server.SimpleHTTPRequestHandler.log_message = lambda *_: None
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
`;
    expect(await reach([], serve + tryingEach(waysTo('f"127.0.0.1:{server.server_port}"')))).toEqual({
      worked: ['proxied', 'tunnel', 'direct'],
      refused: [],
    });
  },
);

sandboxTest("an allowed host is reached through the user's own proxy", async () => {
  const upstream = await fileServer({ 'http://model.invalid/page': 'text' });
  for (const name of ['http_proxy', 'HTTP_PROXY']) vi.stubEnv(name, upstream.url);
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  const { worked } = await reach(['model.invalid'], tryingEach({ proxied: 'proxied("model.invalid")' }));
  expect([worked, upstream.requests]).toEqual([['proxied'], ['http://model.invalid/page']]);
});

test.each([
  ['api.example.com', 'API.example.com.:8443', true],
  ['api.example.com:443', 'api.example.com:80', false],
  ['example.com', 'api.example.com:443', false],
  ['example.com', 'example.com.other.invalid:443', false],
  ['localhost:8000', '[::1]:8000', true],
])('allowing %s: %s is allowed: %s', (allowed, host, expected) => {
  expect(isAllowed([allowed], host)).toBe(expected);
});

function settingsFor(env: Record<string, string>, options = {}) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return { ...networkSettings(options), variables: Object.keys(env), mounts: [], time_limit: 1 };
}

test.each<[Record<string, string>, object, string[] | undefined]>([
  [{ OPENAI_API_KEY: 'dummy' }, {}, ['api.openai.com:443']],
  [{ OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: 'http://u:p@localhost:8000/v1' }, {}, ['localhost:8000']],
  [
    { ANTHROPIC_API_KEY: 'dummy', OPENAI_API_BASE: 'https://a.invalid' },
    {},
    ['api.anthropic.com:443', 'a.invalid:443'],
  ],
  [{ OLLAMA_HOST: 'gpu.invalid' }, {}, ['gpu.invalid:11434']],
  [
    {
      PIP_INDEX_URL: 'http://a.invalid',
      HTTPS_PROXY: 'http://b.invalid',
      GITHUB_API_URL: 'http://c.invalid',
    },
    {},
    [],
  ],
  [
    {},
    { baseUrl: 'http://gpu.invalid:8000/v1', allowHost: ['A.invalid', 'b.invalid:80'] },
    ['a.invalid', 'b.invalid:80', 'gpu.invalid:8000'],
  ],
  [{ OPENAI_API_KEY: 'dummy' }, { network: false }, undefined],
])('%j with %j reaches %j', (env, options, hosts) => {
  expect(allowedHosts(settingsFor(env, options))).toEqual(hosts);
});

test('a host that has the original code is as unsafe as the open network', () => {
  const flagsFor = (host: string) => networkFlags(settingsFor({}, { allowHost: [host] }));
  expect(['pypi.org', 'localhost', 'localhost:8000'].map(flagsFor)).toEqual([
    ['open_network: pypi.org'],
    ['open_network: localhost'],
    [],
  ]);
});

test('a sandbox that cannot keep a command to its hosts refuses it until the network is opened', () => {
  const key = { OPENAI_API_KEY: 'dummy' };
  for (const sandbox of ['landlock-offline', 'none'] as const) {
    expect(() => checkNetwork(settingsFor(key), sandbox)).toThrow(/--open-network/);
    expect(checkNetwork(settingsFor(key, { openNetwork: true }), sandbox)).toEqual([]);
  }
  expect(checkNetwork(settingsFor({}), 'landlock-offline').join()).toMatch(/no host/);
  expect(() => settingsFor({}, { network: false, allowHost: ['a.invalid'] })).toThrow(/contradict/);
  expect(() => settingsFor({}, { allowHost: ['*.invalid'] })).toThrow(/whole name/);
});
