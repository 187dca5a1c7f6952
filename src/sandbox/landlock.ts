// The fallback sandbox. Landlock is part of Linux, so it needs no installation or privileges. Node cannot make the
// Landlock system calls, so python/confine.py makes them.
import { readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { packagePath } from '../core/package.js';
import { writtenSecrets } from '../core/secrets.js';
import { ask, findProgram } from './programs.js';
import { hiddenIn, isUnder, readableIn, realPaths, SYSTEM, systemSettings, type Visible } from './visible.js';

export interface Landlock {
  /** The Python that runs the launcher. */
  python: string;
  /** The kernel's version of Landlock. Later versions can restrict more. */
  version: number;
}

/** `local` allows connections to this machine only. */
export type LandlockNetwork = 'shut' | 'local' | 'open';

const LAUNCH = ['-E', '-S', packagePath('src/sandbox/python/confine.py')];
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty', 'ptmx', 'pts'].map(
  (name) => `/dev/${name}`,
);
/** Python's multiprocessing keeps its locks here. */
const SHARED_MEMORY = '/dev/shm';

/**
 * Files that must be readable. Under Landlock a forbidden file still seems to exist, so Python or git would try to read
 * it and fail.
 */
const expectedSettings = (): string[] => [
  ...readdirSync('/etc')
    .filter((name) => /^python3|[-_](release|version)$/.test(name))
    .map((name) => `/etc/${name}`),
  ...['httpd', 'httpd/conf', 'apache', 'apache2'].map((folder) => `/etc/${folder}/mime.types`),
  ...['/etc/gitconfig', '/etc/gitattributes'].filter(holdsNoSecret),
];

function holdsNoSecret(file: string): boolean {
  try {
    return writtenSecrets(readFileSync(file, 'utf8')).length === 0;
  } catch {
    return false;
  }
}

let found: Promise<Landlock | string> | undefined;

/** The Landlock of this machine, or the reason why it cannot be used. */
export function findLandlock(): Promise<Landlock | string> {
  const probe = async (): Promise<Landlock | string> => {
    if (process.platform !== 'linux') return 'Landlock exists only on Linux';
    let fault = 'Landlock needs python3 on the PATH';
    for (const name of ['python3', '/usr/bin/python3', 'python']) {
      const program = findProgram(name);
      if (!program) continue;
      const { ok, stdout, stderr } = await ask(program, [...LAUNCH, 'probe']);
      const [version, python = ''] = stdout.trim().split('\n');
      if (ok) return { python, version: Number(version) };
      fault = `Landlock cannot start here (${stderr.trim().split('\n').at(-1)})`;
    }
    return fault;
  };
  found ??= probe();
  return found;
}

/** The start of a command line that runs the rest in the sandbox. */
export function landlockCommand(
  { python, version }: Landlock,
  visible: Visible,
  network: LandlockNetwork,
): [string, ...string[]] {
  const readOnly = realPaths(readableIn(visible));
  const hasPrivateFilesInMemory = realPaths([tmpdir(), ...visible.hidden]).some((path) =>
    isUnder(`${path}/`, SHARED_MEMORY),
  );
  const rules = {
    read: [
      ...realPaths([...SYSTEM, ...systemSettings(network === 'open'), ...expectedSettings()]),
      ...realPaths(['/proc', '/sys/devices/system/cpu']),
      ...readOnly,
    ],
    hide: hiddenIn({ ...visible, readOnly }),
    write: realPaths([visible.scratch, ...(visible.writable ?? [])]),
    device: realPaths(DEVICES),
    shared: hasPrivateFilesInMemory ? [] : realPaths([SHARED_MEMORY]),
  };
  return [
    python,
    ...LAUNCH,
    String(version),
    network,
    ...Object.entries(rules).flatMap(([rule, paths]) => paths.map((path) => `${rule}=${path}`)),
    '--',
  ];
}
