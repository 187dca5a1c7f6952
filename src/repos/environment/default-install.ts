// The install for a repository that has no install line: the project, its local packages, and what they and the tests need.
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ProcessResult } from '../../sandbox/process.js';
import { addAgain } from '../add-again.js';
import { isUnder } from '../layout.js';
import { SetupError } from '../setup-error.js';
import { type Distribution, listDistributions } from './distributions.js';
import { impliedRequirements, testFilesOf } from './implied.js';
import { type Build, check, installLocal, installProject, lacksPytest } from './install.js';
import { type Interpreter, minorOf } from './interpreter.js';
import { findSources, type Sources } from './local-packages.js';
import type { Lock } from './lock-file.js';
import { filesIn, installability } from './pyproject.js';
import type { ReleaseDate } from './release-date.js';
import { asConstraint, extrasOf, hasVersions, nameOf, withoutVersions } from './requirement-lines.js';
import { Requirements } from './requirements.js';

/** The choices that make one environment. Without a lock or a date, the newest versions are installed. */
export interface Plan {
  interpreter: Interpreter;
  lock?: Lock | undefined;
  date?: ReleaseDate | undefined;
  /** Requirements for the packages that earlier runs of the tests missed. */
  missed: string[];
}

export interface Installed {
  project: Requirements;
  /** The packages that were installed although the lists for the code and the tests do not have them. */
  added: string[];
  /** The paths of the other packages that were installed from the snapshot. */
  local: string[];
  /** What could not be installed as declared. */
  notes: string[];
}

/** These take many minutes to compile. If an old version has no wheel for this Python, we use a newer version. */
const ONLY_WHEELS =
  'numpy scipy pandas matplotlib scikit-learn pyarrow grpcio lxml pillow cryptography pydantic-core rpds-py orjson uvloop gevent'
    .split(' ')
    .map((name) => `--only-binary=${name}`);
const DATE_ROUNDS = 3;

class DefaultInstall {
  readonly #python: string;
  readonly #sources: Sources;
  readonly #notes = new Set<string>();
  /** The other packages of the snapshot, by name. The value is undefined if the package did not install. */
  readonly #members = new Map<string, Requirements | undefined>();
  /** Constraints that every install keeps to, so that a test library cannot replace a package that the code needs. */
  #firm: string[] = [];
  /** The version of the project itself, for the test libraries that depend on it. */
  #own: string[] = [];
  #projectName = '';

  constructor(
    private readonly build: Build,
    private readonly plan: Plan,
  ) {
    this.#python = minorOf(plan.interpreter.version);
    this.#sources = findSources(build.tree);
  }

  /** The path in the snapshot that a URL names, if it names one. */
  #pathOf(url = ''): string | undefined {
    if (!url.startsWith('file:///')) return undefined;
    const path = relative(this.build.folder, fileURLToPath(url));
    return path.startsWith('..') ? undefined : path || '.';
  }

  #installedFrom(path: string): Distribution | undefined {
    return listDistributions(this.build.site).find(({ url }) => this.#pathOf(url) === path);
  }

  async #installMember(name: string, path: string, isNeeded: boolean): Promise<Requirements | undefined> {
    const { repo, tree } = this.build;
    const files = filesIn(tree, path);
    // A member may be an application. Then only its dependencies are installed.
    const result =
      tree.has(path) || installability(files) !== 'no' ? await installLocal(this.build, path) : undefined;
    if (result && isNeeded) check(repo, result, `the local package ${path}`);
    const member =
      result && result.exitCode !== 0
        ? undefined
        : new Requirements(files, this.#installedFrom(path), this.#python);
    if (!member) this.#notes.add(`the local package ${path} did not install`);
    this.#members.set(name, member);
    return member;
  }

  #fromOutside(line: string, isNeeded: boolean): string[] {
    const { repo, tree } = this.build;
    const cause = `the project takes ${nameOf(line)} from a folder that is not in the snapshot`;
    if (tree.has('PKG-INFO')) {
      this.#notes.add(`${cause}. This is a published release, so that package comes from the index`);
      return [line];
    }
    if (isNeeded)
      throw new SetupError(
        'install_failed',
        `We cannot install the dependencies, because ${cause}. A package of that name on the index may be a different one. Add the folder that holds both projects, and name this project's code with --code-path. Or install that package yourself: ${addAgain(repo, '--install "pip install …"')}`,
      );
    this.#notes.add(`${cause}, so it is not installed`);
    return [];
  }

  /** Installs the local packages among these requirements. Returns the rest, with what the local packages require. */
  async #withoutLocal(lines: string[], isNeeded: boolean, seen = new Set<string>()): Promise<string[]> {
    const rest: string[] = [];
    for (const line of lines) {
      if (seen.has(line)) continue;
      seen.add(line);
      const name = nameOf(line);
      const url = /^[^;@]*@\s*(\S+)/.exec(line)?.[1];
      const path = this.#pathOf(url) ?? this.#sources.local.get(name);
      const remote = this.#sources.remote.get(name);
      if (path || this.#members.has(name)) {
        if (path && name !== this.#projectName) this.#sources.local.set(name, path);
        const member = this.#members.has(name)
          ? this.#members.get(name)
          : await this.#installMember(name, path ?? '', isNeeded);
        const needs = member ? [...member.runtime(), ...member.ofExtras(extrasOf(line))] : [];
        rest.push(...(await this.#withoutLocal(needs, isNeeded, seen)));
      } else if (url) rest.push(line);
      else if (this.#sources.outside.has(name)) rest.push(...this.#fromOutside(line, isNeeded));
      else
        rest.push(
          remote
            ? withoutVersions(line)
                .replace(/^[^;]*/, (named) => `${named} @ ${remote} `)
                .trim()
            : line,
        );
    }
    return rest;
  }

  /** pytest collects the tests of the whole repository, so the members that hold tests or source are installed too. */
  async #forMembers(): Promise<string[]> {
    const { repo, tree } = this.build;
    const files = [...repo.source_files, ...testFilesOf(tree)];
    const used = [...this.#sources.local]
      .filter(([, path]) => files.some((file) => isUnder(file, path)))
      .map(([name]) => name);
    const runtime = await this.#withoutLocal(used, false);
    return [...runtime, ...used.flatMap((name) => this.#members.get(name)?.forTests() ?? [])];
  }

  #constrain(project: Distribution | undefined, runtime: string[]): void {
    const { repo, tree, folder } = this.build;
    const members = [...this.#sources.local].map(([name, path]) => {
      const version = this.#installedFrom(path)?.version;
      // A package from the index may depend on a member that nothing else needs.
      return version ? `${name}==${version}` : `${name} @ ${pathToFileURL(join(folder, path))}`;
    });
    this.#firm = [...runtime.filter(hasVersions).map(asConstraint), ...members];
    const isMadeUp = !tree.has('PKG-INFO') && !repo.version && project?.version.startsWith('0.1.0');
    this.#own = project && !isMadeUp ? [`${project.name}==${project.version}`] : [];
  }

  /** The constraints of the lock or the date. They give way if a package cannot be installed with them. */
  #preferred(): string[] {
    const limits = this.plan.date?.limits(this.#python) ?? this.plan.lock?.pins ?? [];
    const isFromIndex = (name: string): boolean =>
      name !== this.#projectName && !this.#sources.local.has(name) && !this.#sources.remote.has(name);
    return [...limits].flatMap(([name, lines]) => (isFromIndex(name) ? lines : []));
  }

  #installAsPlanned(lines: string[]): Promise<ProcessResult> {
    const preferred = this.#preferred();
    return this.build.installer.install(
      [...(preferred.length ? ONLY_WHEELS : []), ...lines],
      [...this.#firm, ...this.#own, ...preferred],
    );
  }

  /** One outdated test requirement should not block the whole suite. The baseline shows whether a missing package matters. */
  async #installOne(line: string, isNeeded: boolean): Promise<void> {
    const { installer, repo } = this.build;
    const { lock, date } = this.plan;
    let result = await this.#installAsPlanned([line]);
    const usual = [...this.#firm, ...this.#own];
    const others = [
      (lock ?? date) && {
        line,
        constraints: usual,
        note: `with the versions of ${date?.day ?? lock?.file}, so newer versions are used`,
      },
      !isNeeded &&
        hasVersions(line) && {
          line: withoutVersions(line),
          constraints: usual,
          note: 'as written, so another version of it is used',
        },
      this.#own.length > 0 && { line, constraints: this.#firm, note: '' },
    ];
    for (const other of others) {
      if (result.exitCode === 0 || !other) continue;
      result = await installer.install([other.line], other.constraints);
      if (result.exitCode === 0 && other.note) this.#notes.add(`${line} did not install ${other.note}`);
    }
    if (isNeeded) check(repo, result, `the requirement ${line}`);
    if (result.exitCode !== 0) this.#notes.add(`${line} did not install`);
  }

  async #installAll(needed: string[], wanted: string[]): Promise<void> {
    const all = [...new Set([...needed, ...wanted])];
    if (all.length > 0 && (await this.#installAsPlanned(all)).exitCode !== 0)
      for (const line of all) await this.#installOne(line, needed.includes(line));
    if (lacksPytest(this.build.site)) await this.#installOne('pytest>=7', true);
  }

  /** The installer may have replaced the project with a copy from the index, or made a copy of a member. */
  async #restoreLocal(project: Distribution | undefined): Promise<void> {
    if (project && !this.#installedFrom('.')) await installProject(this.build);
    for (const [name, path] of this.#sources.local)
      if (!this.#members.has(name) && this.#installedFrom(path)) await this.#installMember(name, path, true);
  }

  async run(): Promise<Installed> {
    const { repo, tree, site } = this.build;
    await installProject(this.build);
    const metadata = this.#installedFrom('.');
    const project = new Requirements(tree, metadata, this.#python);
    this.#projectName = project.name;
    this.#members.set(project.name, project);
    const runtime = await this.#withoutLocal(project.runtime(), true);
    const declared = await this.#withoutLocal([...project.forTests(), ...(await this.#forMembers())], false);
    const taken = new Set([...runtime, ...declared].map(nameOf));
    const implied = impliedRequirements(repo, tree).filter((line) => !taken.has(nameOf(line)));
    const extra = await this.#withoutLocal([...implied, ...this.plan.missed], false);
    const wanted = [...declared, ...extra, ...(this.#members.has('pytest') ? [] : ['pytest'])];
    this.#constrain(metadata, runtime);

    const fromIndex = (): string[] => listDistributions(site).flatMap(({ name, url }) => (url ? [] : name));
    await this.plan.date?.learn([...runtime, ...wanted].filter((line) => !/^[^;]*@/.test(line)).map(nameOf));
    await this.#installAll(runtime, wanted);
    // Only an install shows which other packages the requirements need, and those must get their date too.
    for (let round = 1; round < DATE_ROUNDS && (await this.plan.date?.learn(fromIndex())); round++)
      await this.#installAll(runtime, wanted);
    await this.#restoreLocal(metadata);

    const installed = new Set(fromIndex());
    return {
      project,
      added: [...new Set(extra.map(nameOf))].filter((name) => installed.has(name) && !taken.has(name)).sort(),
      local: [...this.#sources.local.values()].filter((path) => this.#installedFrom(path)).sort(),
      notes: [...this.#notes],
    };
  }
}

export const installByDefault = (build: Build, plan: Plan): Promise<Installed> =>
  new DefaultInstall(build, plan).run();
