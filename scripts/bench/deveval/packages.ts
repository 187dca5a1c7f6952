// DevEval's packages, and how to run their tests. They are old releases, so they need dependencies of their time.
// `datasets` is missing because its tests need a network, and `sumy` because its tests need downloaded language data.
// alembic, diffprivlib and djangorestframework are missing because each run of their tests takes several seconds.

export interface Package {
  /** What to install besides the package, its declared dependencies and pytest. */
  needs?: string;
  python?: string;
  /** Test files that need a network or another program, or that are slow. Tasks that name only these are left out. */
  without?: RegExp;
}

export const PACKAGES: Record<string, Package> = {
  boltons: { without: /gcutils/ },
  boto: {
    // It imports names that Python 3.10 removed.
    python: '3.9',
    needs: "mock 'httpretty<1.1' nose requests",
    without: /^tests\/(?!unit\/)|utils\/test_utils/,
  },
  fs: { needs: 'parameterized pytz' },
  gunicorn: {},
  mopidy: { needs: 'responses' },
  mrjob: {
    needs: 'simplejson ujson',
    without:
      /test_(job|bin|local|sim|inline)\.py$(?<!fs\/test_local.py)|^tests\/test_hadoop|examples|fs\/test_(hadoop|ssh)/,
  },
  pycoin: { without: /services|blockchain|chainfinder|key_validate/ },
  pyramid: {
    needs: "webtest 'zope.component<6'",
    without: /integration|config\/test_(views|init|assets)|test_(router|url|view|security|proutes)\.py/,
  },
  'python-for-android': { without: /pythonpackage|bootstrap|build|graph|archs|distribution/ },
  sacred: { needs: "mock 'numpy<2'", without: /test_dependencies/ },
};
