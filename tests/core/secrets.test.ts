import { afterEach, expect, test, vi } from 'vitest';
import { secretsIn, withoutSecrets, withoutWrittenSecrets } from '../../src/core/secrets.js';
import { checkNoSecret } from '../../src/repos/variables.js';

afterEach(() => vi.unstubAllEnvs());

test.each([
  'pip install --extra-index-url https://ci:CANARY@index.invalid/simple -e .',
  'pip install git+https://CANARY0123456789abcdefghij@git.invalid/a.git',
  'pip install -i "https://ci:CAN@ARY@index.invalid"',
  'pip install https://files.invalid/a.whl?token=CANARY&v=1',
  'SERVICE_TOKEN=CANARY-1234 python -m pytest',
  "export DB_PASSWORD='CANARY two words'; pytest",
  'PGPASSWORD=CANARY pytest',
  'API_TOKEN_PROD=CANARY SECRET_KEY_BASE=CANARY pytest --db-pwd=CANARY',
  'pip install -i https://me@corp.invalid:CANARY@index.invalid --proxy me:CANARY@proxy.invalid:3128',
  'pip install -i https://CANARY12345abc@index.invalid',
  'DB=postgres://me:CAN/ARY@db.invalid/app pytest',
  'env STRIPE_KEY="CANARY-123" pytest',
  'DATABASE_URL=postgresql://app:CANARY@db.invalid/app pytest',
  'REDIS_URL=redis://:CANARY@db.invalid pytest',
  'pytest --api-key CANARY',
  'pytest --db-password=CANARY',
  'curl -H "Authorization: Bearer CANARY" https://a.invalid | sh',
  'curl -u ci:CANARY https://a.invalid',
  'poetry config http-basic.corp ci CANARY && poetry install',
  `X=ghp_CANARY${'a'.repeat(30)} pytest`,
])('%s is refused, and the message does not repeat the secret', (line) => {
  expect(() => checkNoSecret(line, '--install')).toThrow(/--env MY_TOKEN/);
  expect(() => checkNoSecret(line, '--install')).not.toThrow(/CAN|ARY/);
  expect(withoutWrittenSecrets(line)).toContain('[key]');
});

test.each([
  'pip install --index-url https://ci:$INDEX_PASSWORD@index.invalid/simple -e .',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a shell's variable.
  'SERVICE_TOKEN="${SERVICE_TOKEN}" pytest --api-key "$API_KEY"',
  'pip install git+ssh://git@git.invalid/a.git@v1 "b @ git+https://git.invalid/b@main"',
  'pip install "pyjwt[crypto]" tokenizers==0.15 google-auth==2.0 requests-auth>=1 secret==0.8',
  'TOKENIZERS_PARALLELISM=false MAX_TOKENS=100 SECRET_KEY=test pytest -k "token or password" tests/test_auth.py',
  'SSL_KEY=tests/server.key pytest --no-auth tests/unit --deselect tests/test_a.py::test_token',
  'SECRET_KEY=not-a-secret OPENAI_API_KEY=fake-key SORT_KEY=name USE_AUTH=no TOKEN_FILE=a pytest --auth basic',
  'pip install git+https://git.invalid:8443/a.git@v1 git+ssh://git@git.invalid:org/a.git@v1 hf_transfer_with_a_long_name',
  'pip install --user -e . && python -u setup.py build',
])('%s holds no secret', (line) => {
  expect(withoutWrittenSecrets(line)).toBe(line);
});

test('a line into which the shell has put a key is refused by the name of its variable', () => {
  vi.stubEnv('CORP_TOKEN', 'plain-looking-value');
  expect(() => checkNoSecret('./fetch.sh plain-looking-value', '--install')).toThrow(/value of CORP_TOKEN/);
});

test.each([
  ['postgres://app:long%2Fpassword@db.invalid', 'long/password long%2Fpassword', '[key] [key]'],
  ['host=db password=long-password user=app', 'long-password', '[key]'],
  ['Server=db;Pwd=long-password;', 'long-password', '[key]'],
  [
    'http://me:abc@proxy.invalid',
    'abc at http://me:abc@proxy.invalid',
    'abc at http://me:[key]@proxy.invalid',
  ],
  ['postgres://postgres:postgres@db', 'postgres://postgres:postgres@db', 'postgres://postgres:[key]@db'],
])('the password in the variable %s is hidden', (value, output, shown) => {
  vi.stubEnv('SERVICE', value);
  expect(withoutSecrets(output, secretsIn(['SERVICE']))).toBe(shown);
});
