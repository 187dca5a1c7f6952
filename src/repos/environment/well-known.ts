// The packages that we may install although a project does not list them. Anybody can publish a package under an unused
// name, so we never guess a package's name from an import or from an error message.

/** Each of these is imported by its own name, with `_` in place of `-`. */
const SAME_NAME = `
  aiofiles aiohttp aioresponses aiosqlite annotated-types anyio appdirs arrow asgiref astroid asttokens async-generator
  async-timeout asynctest attrs babel bcrypt betamax black bleach blinker boto3 botocore brotli cachetools cattrs cbor2
  certifi cffi chardet charset-normalizer cheroot cherrypy click cloudpickle colorama coverage cryptography cssselect ddt
  decorator deepdiff defusedxml dill dirty-equals django docopt docutils email-validator eventlet exceptiongroup execnet
  faker fastapi filelock flake8 flaky flask flexmock freezegun fsspec gevent greenlet h11 h2 html5lib httpbin httpcore
  httpretty httpx hypothesis idna importlib-metadata importlib-resources inline-snapshot iso8601 isodate itsdangerous
  jinja2 joblib jsonschema lxml mako markdown markupsafe marshmallow matplotlib mock more-itertools moto msgpack msgspec
  mypy mypy-extensions networkx numpy objgraph openpyxl orjson outcome packaging pandas parameterized pendulum pexpect
  pip platformdirs pretend psutil py pyasn1 pycodestyle pydantic pyfakefs pyflakes pygments pympler pyparsing
  pytest-aiohttp pytest-asyncio pytest-benchmark pytest-cases pytest-cov pytest-django pytest-httpbin pytest-httpserver
  pytest-httpx pytest-lazy-fixtures pytest-localserver pytest-mock pytest-subtests pytest-timeout pytest-trio pytz redis
  regex requests requests-mock responses respx rich scipy scripttest setuptools simplejson six sniffio socksio
  sortedcontainers sphinx sqlalchemy starlette sybil sympy syrupy tabulate testfixtures testpath testresources
  testscenarios testtools time-machine toml tomli tomli-w tomlkit toolz tornado tqdm trio trustme twisted typeguard typer
  typing-extensions tzdata tzlocal ujson urllib3 uvicorn uvloop virtualenv wcwidth webob websockets webtest werkzeug wheel
  wrapt wsproto xmltodict zstandard`;

const OTHER_NAME = {
  attr: 'attrs',
  bs4: 'beautifulsoup4',
  cattr: 'cattrs',
  Crypto: 'pycryptodome',
  dateutil: 'python-dateutil',
  distutils: 'setuptools',
  dns: 'dnspython',
  dotenv: 'python-dotenv',
  factory: 'factory-boy',
  git: 'gitpython',
  hamcrest: 'pyhamcrest',
  IPython: 'ipython',
  'jaraco.collections': 'jaraco.collections',
  'jaraco.functools': 'jaraco.functools',
  'jaraco.itertools': 'jaraco.itertools',
  'jaraco.test': 'jaraco.test',
  jwt: 'pyjwt',
  markdown_it: 'markdown-it-py',
  OpenSSL: 'pyopenssl',
  PIL: 'pillow',
  pkg_resources: 'setuptools<80',
  pytest_lazyfixture: 'pytest-lazy-fixture',
  'ruamel.yaml': 'ruamel.yaml',
  sklearn: 'scikit-learn',
  socks: 'pysocks',
  vcr: 'vcrpy',
  xdist: 'pytest-xdist',
  xprocess: 'pytest-xprocess',
  yaml: 'pyyaml',
  'zope.interface': 'zope.interface',
};

/** The requirement that provides each module. */
export const MODULES: ReadonlyMap<string, string> = new Map([
  ...(SAME_NAME.match(/\S+/g) ?? []).map((name) => [name.replaceAll('-', '_'), name] as const),
  ...Object.entries(OTHER_NAME),
]);

interface Plugin {
  name: string;
  /** Its keys in pytest's configuration, and its flags. The engine drops the flags for coverage, xdist and reruns. */
  options?: RegExp;
  fixtures?: RegExp;
  marks?: RegExp;
}

export const PLUGINS: readonly Plugin[] = [
  { name: 'anyio', options: /^anyio_mode$/, fixtures: /^anyio_backend/, marks: /^anyio$/ },
  { name: 'pyfakefs', fixtures: /^fs(_class|_module|_session)?$/ },
  { name: 'pytest-aiohttp', fixtures: /^aiohttp_(client|server|raw_server)$/ },
  { name: 'pytest-asyncio', options: /^(--)?asyncio[_-]/, fixtures: /^unused_tcp_port/, marks: /^asyncio$/ },
  { name: 'pytest-benchmark', options: /^--benchmark-/, fixtures: /^benchmark$/, marks: /^benchmark$/ },
  { name: 'pytest-cov', fixtures: /^no_cover$/, marks: /^no_cover$/ },
  { name: 'pytest-datadir', fixtures: /^(shared_|original_)?datadir$/ },
  {
    name: 'pytest-django',
    options: /^(django_settings_module|django_find_project|--ds|--reuse-db|--no-?migrations)\b/i,
    marks: /^django_db$/,
  },
  { name: 'pytest-doctestplus', options: /^(doctest_plus|--doctest-(plus|rst))/ },
  { name: 'pytest-env', options: /^env$/ },
  { name: 'pytest-forked', options: /^--forked$/, marks: /^forked$/ },
  { name: 'pytest-freezer', fixtures: /^freezer$/, marks: /^freeze_time$/ },
  { name: 'pytest-httpbin', fixtures: /^httpbin(_secure|_both)?$/ },
  { name: 'pytest-httpserver', fixtures: /^httpserver$/ },
  { name: 'pytest-httpx', fixtures: /^httpx_mock$/ },
  { name: 'pytest-instafail', options: /^--instafail$/ },
  {
    name: 'pytest-mock',
    options: /^mock_(use_standalone_module|traceback_monkeypatch)$/,
    fixtures: /^(\w+_)?mocker$/,
  },
  { name: 'pytest-order', marks: /^order$/ },
  { name: 'pytest-recording', options: /^--(record-mode|block-network)\b/, marks: /^vcr$/ },
  { name: 'pytest-regressions', fixtures: /^(data|file|num)_regression$/ },
  { name: 'pytest-rerunfailures', options: /^reruns(_delay)?$/, marks: /^flaky$/ },
  { name: 'pytest-socket', options: /^--(disable-socket|allow-hosts|allow-unix-socket)\b/ },
  { name: 'pytest-subprocess', fixtures: /^(fp|fake_process)$/ },
  { name: 'pytest-subtests', fixtures: /^subtests$/ },
  {
    name: 'pytest-timeout',
    options: /^((session_)?timeout(_method|_func_only)?$|--timeout)/,
    marks: /^timeout$/,
  },
  { name: 'pytest-trio', options: /^trio_(mode|run)$/, marks: /^trio$/ },
  {
    name: 'pytest-xdist',
    options: /^(rsyncdirs|looponfailroots)$/,
    fixtures: /^worker_id$/,
    marks: /^xdist_group$/,
  },
  { name: 'requests-mock', options: /^requests_mock_/, fixtures: /^requests_mock$/ },
  { name: 'respx', fixtures: /^respx_mock$/, marks: /^respx$/ },
  { name: 'syrupy', options: /^--snapshot-(warn-unused|details)/, fixtures: /^snapshot$/ },
  { name: 'time-machine', fixtures: /^time_machine$/ },
  { name: 'xdoctest', options: /^--xdoc/ },
];
