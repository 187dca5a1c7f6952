// DevEval's packages, and how to run their tests. They are old releases, so they need dependencies of their time.

export interface Package {
  /** What to install besides the package, its declared dependencies and pytest. */
  needs?: string;
  /** Replaces the whole command that installs the package. */
  install?: string;
  codePath?: string[];
  /** Test files that need a network or another program, or that take many seconds. Their tasks are left out. */
  without?: RegExp;
}

export const PACKAGES: Record<string, Package> = {
  alembic: { needs: "'sqlalchemy==2.0.23' python-dateutil" },
  boltons: {},
  boto: { needs: "mock 'httpretty<1.1' nose requests", without: /^tests\/(?!unit\/)/ },
  diffprivlib: { needs: "'numpy<1.26' 'scikit-learn<1.4' 'scipy<1.12'" },
  djangorestframework: { needs: "'django<4.2' 'pytest-django<4.6'" },
  fs: { needs: 'parameterized pytz' },
  gunicorn: {},
  Mopidy: { needs: 'responses' },
  mrjob: { needs: 'simplejson ujson' },
  pycoin: {},
  pyramid: { needs: "webtest 'zope.component<6'" },
  'python-for-android': {},
  sacred: { needs: "mock 'numpy<2'" },
  sumy: { needs: "'numpy<2' 'nltk<3.8.2' lxml_html_clean" },
};
