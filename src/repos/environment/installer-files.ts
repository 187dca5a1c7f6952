// Decides which of the user's files an installer in the sandbox may read: its settings, the paths named in them, and
// the programs that it needs. The installer gets a private home folder with links to these files.
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import { findProgram } from '../../sandbox/programs.js';
import { isUnder, isWithin, SYSTEM } from '../../sandbox/visible.js';
import { pipConfigFiles } from '../sources/pip-settings.js';

export interface InstallerNeeds {
  /** The variables that are passed on. */
  env: Record<string, string>;
  /**
   * The user's own install line.
   * It is empty if the line came from a file of problems, so that such a line cannot get access to a path by naming it.
   */
  line: string;
  /** The requirements of a project in the user's own folder, which may name local packages or a private index. */
  requirements: string;
}

export interface InstallerFiles {
  readOnly: string[];
  links: Record<string, string>;
  /** Variables that override the installer's other variables. */
  env: Record<string, string>;
}

const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/local/sbin', '/usr/sbin', '/sbin'];
/** Settings whose paths the installer does not get, because they name output locations or whole folders of the user. */
const NAMES_NO_INPUT = /^(XDG_.*|.*_HOME|.*cache[_-]dir|.*(log|src|target|prefix|root)|NETRC)$/i;
const PATH_IN_TEXT =
  /(?<=^|[\s"'=,;[]|:(?!\/\/)|\s-[a-zA-Z]|^-[a-zA-Z])(?:file:\/\/(?:localhost)?)?~?\/[^\s"',;:\]]*/g;
const INSTALL_COMMAND = /\b(?:pip[\d.]*|uv)\s[^;&|\n]*|\b(?:PIP|UV)_\w+=\S+/g;

/** A value may be one path that contains spaces, or several paths among other words. */
function pathsIn(text: string): string[] {
  const quoted = [...text.matchAll(/(["'])(.*?)\1/g)].map((match) => match[2] ?? '');
  return [text.trim(), ...quoted, ...(text.match(PATH_IN_TEXT) ?? [])]
    .map((word) =>
      word.startsWith('file://') && URL.canParse(word) ? decodeURI(new URL(word).pathname) : word,
    )
    .map((word) => word.replace(/^~(?=\/)/, homedir()).replace(/\/[^/]*\*.*$|\[[\w,-]*$/, ''))
    .filter((path) => path.startsWith('/') && existsSync(path))
    .map((path) => resolve(path))
    .filter((path) => path !== '/' && !/^\/(dev|proc|tmp$)/.test(path) && !isUnder(`${homedir()}/`, path));
}

/**
 * Adds the paths that these paths refer to.
 * A constraints file can name more files, and a package index in a local folder can link to files next to it.
 */
function withWhatTheyName(paths: string[], depth = 3): string[] {
  const lists = paths.filter((path) => /\.(txt|in)$/.test(path) && statSync(path).isFile());
  const named = lists.flatMap((list) => {
    const text = readFileSync(list, 'utf8');
    const nested = [...text.matchAll(/^\s*(?:-[rcf]|--(?:requirement|constraint|find-links))[\s=]+(\S+)/gm)];
    return [...pathsIn(text), ...nested.flatMap(([, path = '']) => pathsIn(resolve(dirname(list), path)))];
  });
  const beside = paths
    .filter((path) => basename(path) === 'simple')
    .flatMap((path) => pathsIn(join(path, '../packages')));
  return [...paths, ...beside, ...(named.length && depth ? withWhatTheyName(named, depth - 1) : [])];
}

const PACKAGE_FILE = /\.(whl|tar\.gz|html)$/;

/**
 * The project may be untrusted. So it gets access to a path that it names only if the path holds nothing but packages.
 */
const holdsOnlyPackages = (path: string): boolean =>
  (statSync(path).isDirectory() ? readdirSync(path) : [path]).every((name) => PACKAGE_FILE.test(name));

/** A folder of wheels may contain symbolic links to wheels that are stored elsewhere. */
function targetsOfLinksIn(folder: string): string[] {
  const entries = statSync(folder).isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isSymbolicLink() && PACKAGE_FILE.test(entry.name))
    .flatMap(({ name }) => pathsIn(resolve(folder, readlinkSync(join(folder, name)))));
}

/** Git's rules that redirect a URL to a mirror, as variables. A rule that contains a token is left out. */
function gitMirrors(): Record<string, string> {
  const { stdout } = spawnSync('git', ['config', '--global', '--get-regexp', '^url\\..*\\.insteadof$'], {
    encoding: 'utf8',
  });
  const rules = (stdout ?? '').split('\n').filter((rule) => rule && !/https?:\/\/[^/]*@/.test(rule));
  const pairs = rules.flatMap((rule, at) => {
    const [, key, value] = /^(.*\.insteadof) (.*)$/.exec(rule) ?? [];
    return [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ];
  });
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(rules.length) };
}

function settingFiles(): string[] {
  const { XDG_CONFIG_HOME, UV_CONFIG_FILE } = process.env;
  const uv = [XDG_CONFIG_HOME || join(homedir(), '.config'), '/etc'].map((base) => join(base, 'uv/uv.toml'));
  const others = [UV_CONFIG_FILE ?? '', ...uv, join(homedir(), '.cargo/config.toml')];
  return [...pipConfigFiles(), ...others.filter((path) => existsSync(path))].map((path) => resolve(path));
}

/** The values in an INI or TOML file of settings, with the lines that continue them. */
function valuesIn(text: string): string[] {
  return text.split(/\r?\n/).flatMap((line) => {
    const [, key = '', value = ''] = /^\s*(?:([\w.-]+)\s*(?:=|:(?!\/\/)))?(.*)$/.exec(line) ?? [];
    return /^\s*[#;]/.test(line) || NAMES_NO_INPUT.test(key) ? [] : value;
  });
}

/** The files that a program needs in order to run, including its Python environment or pyenv folder. */
function filesOfProgram(path: string): string[] {
  const real = realpathSync(path);
  const prefix = dirname(dirname(real));
  if (basename(dirname(real)) === 'shims') return [prefix];
  const isScript = statSync(real).size < 2 ** 20 && /^#!.*python/.test(readFileSync(real, 'latin1'));
  const python = join(prefix, 'bin', 'python');
  if (!isScript) return [real];
  if (existsSync(python)) return [prefix, dirname(dirname(realpathSync(python)))];
  return [real, ...pathsIn(join(prefix, 'lib'))];
}

/** The entries of ~/.netrc for the hosts that the settings name. The installer does not need the other passwords. */
function netrcFor(settings: string): string {
  const file = process.env.NETRC || join(homedir(), '.netrc');
  if (!existsSync(file)) return '';
  const urls = settings.toLowerCase().matchAll(/:\/\/(?:[^/\s]*@)?([\w.-]+)/g);
  const hosts = new Set([...urls].map((match) => match[1]));
  return readFileSync(file, 'utf8')
    .replace(/^\s*#.*$/gm, '')
    .split(/(?<!\S)(?=machine\s|default\s)/)
    .filter((entry) => entry.startsWith('machine') && hosts.has(entry.split(/\s+/)[1]?.toLowerCase()))
    .join('\n');
}

/** `scratch` is the sandbox's private folder, which the installer sees as `inside`. */
export function layOutInstallerFiles(
  { env, line, requirements }: InstallerNeeds,
  scratch: string,
  inside: string,
): InstallerFiles {
  const files = settingFiles();
  const values = [
    ...Object.entries(env).flatMap(([name, value]) => (NAMES_NO_INPUT.test(name) ? [] : value)),
    ...files.flatMap((file) => valuesIn(readFileSync(file, 'utf8'))),
  ];
  const words = ['uv', 'git', 'cargo', 'rustc', env.CC, env.CXX, ...line.split(/&&|[;|\n(]/)].map(
    (command) =>
      command
        ?.trim()
        .replace(/^(\w+=\S*\s+)*/, '')
        .split(/\s/)[0] ?? '',
  );
  const programs = words
    .filter((word) => /^[\w/]/.test(word) && !/^(python|pip)[\d.]*$/.test(word))
    .flatMap((word) => findProgram(word) ?? []);
  const mirrors = gitMirrors();
  const given = line.replace(/\$HOME\b|\$\{HOME\}/g, '~').match(INSTALL_COMMAND) ?? [];
  const places = Object.values(mirrors).map((text) => text.replace(/^url\.(.*)\.insteadof$/, '$1'));
  const named = withWhatTheyName([
    ...[...values, ...given, ...places].flatMap(pathsIn),
    ...requirements.split('\n').flatMap(pathsIn).filter(holdsOnlyPackages),
  ]).flatMap((path) => [path, ...targetsOfLinksIn(path)]);
  const rustup = pathsIn(env.RUSTUP_HOME ?? '~/.rustup');
  const known = [...new Set([...files, ...named, ...rustup, ...programs.flatMap(filesOfProgram)])].sort();
  const shown = known.filter((path) => !isWithin([...SYSTEM, ...known])(path));

  const link = (target: string, path: string): void => {
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  };
  for (const path of shown.filter(isWithin([homedir()])))
    link(realpathSync(path), join(scratch, 'home', relative(homedir(), path)));
  for (const [name, path] of new Map(programs.map((program) => [basename(program), program])))
    link(realpathSync(path), join(scratch, 'bin', name));
  mkdirSync(join(scratch, 'home'), { recursive: true });
  const netrc = netrcFor([...values, ...places, line, line && requirements].join('\n'));
  if (netrc) writeFileSync(join(scratch, 'home', '.netrc'), netrc, { mode: 0o600 });
  const pairs = [...shown, ...programs].map((path) => [path, realpathSync(path)] as const);
  return {
    readOnly: [...new Set(shown.map((path) => realpathSync(path)))],
    links: Object.fromEntries(pairs.filter(([path, real]) => path !== real)),
    env: { ...mirrors, PATH: [join(inside, 'bin'), ...SYSTEM_PATH].join(delimiter) },
  };
}
