// Looks for the environment in which the most tests pass. It builds one, runs the tests, and changes what the run showed to
// be wrong: first it adds the packages that are missing, and then it tries other versions.
import { counted } from '../../core/wording.js';
import type { RecordBody, Repo } from '../../schema/subjects.js';
import { SetupError } from '../setup-error.js';
import type { Tree } from '../tree.js';
import type { Plan } from './default-install.js';
import { type Interpreter, minorOf } from './interpreter.js';
import { damagedLocks, readLock } from './lock-file.js';
import { type Complaints, missedRequirements, missingModules } from './missing.js';
import { olderInterpreter } from './python-version.js';
import { ReleaseDate } from './release-date.js';
import { nameOf } from './requirement-lines.js';
import type { Requirements } from './requirements.js';

/** One run of the tests in an environment that is not yet recorded. */
export interface Trial extends Complaints {
  passed: number;
  /** Whether other versions are worth a try, because many tests fail or some cannot be collected. */
  isPoor: boolean;
  isTimedOut?: boolean;
}

export interface Candidate<T extends Trial> {
  record: RecordBody<'environment'>;
  project: Requirements;
  trial: T;
}

/** How many times in all we add packages and try again. */
const MOST_ADDITIONS = 4;
/** A run that reaches its time limit takes long, so we give up after this many. */
const MOST_TIMEOUTS = 2;

class Search<T extends Trial> {
  best: Candidate<T> | undefined;
  readonly notes: string[] = [];
  #failure: SetupError | undefined;
  #missed: string[] = [];
  #additions = 0;
  #timeouts = 0;

  constructor(
    private readonly repo: Repo,
    private readonly tree: Tree,
    private readonly attempt: (plan: Plan) => Promise<Candidate<T>>,
  ) {}

  get isDone(): boolean {
    return this.best?.trial.isPoor === false || this.#timeouts >= MOST_TIMEOUTS;
  }

  /** `previous` is the same environment before the latest addition. */
  #isBetter(trial: T, previous: Candidate<T> | undefined): boolean {
    if (!this.best) return true;
    const { passed, errors } = this.best.trial;
    if (trial.passed !== passed || this.best !== previous) return trial.passed > passed;
    // An addition that changes no count may still have removed an error, and then the next error is the true cause.
    return passed === 0 || missingModules(errors).join() !== missingModules(trial.errors).join();
  }

  /** Tries these versions, and tries them again as long as the tests miss packages that we can name. */
  async tryVersions(versions: Omit<Plan, 'missed'>): Promise<void> {
    for (let previous: Candidate<T> | undefined; ; this.#additions++) {
      const candidate = await this.attempt({ ...versions, missed: this.#missed }).catch((error: unknown) => {
        if (!(error instanceof SetupError)) throw error;
        this.#failure ??= error;
      });
      if (!candidate) return;
      const { record, project, trial } = candidate;
      if (this.#isBetter(trial, previous)) this.best = candidate;
      previous = candidate;
      if (trial.isTimedOut) this.#timeouts++;
      const missed = missedRequirements(
        this.repo,
        this.tree,
        project,
        record.frozen.map(nameOf),
        trial,
      ).filter((line) => !this.#missed.includes(line));
      if (missed.length === 0) return;
      if (this.#additions === MOST_ADDITIONS) {
        const note = `we stopped after adding packages ${counted(MOST_ADDITIONS, 'time')}, and the tests may still need ${missed.join(', ')}`;
        record.notes.push(note);
        return;
      }
      this.#missed = [...this.#missed, ...missed];
    }
  }

  async tryDate(date: ReleaseDate, interpreter: Interpreter): Promise<void> {
    const before = this.best;
    const pins = (before?.record.frozen ?? []).flatMap((pin) =>
      pin.includes('==') ? [pin.split('==')] : [],
    );
    await date.learn(pins.map(([name = '']) => name));
    const python = minorOf(interpreter.version);
    const canDiffer =
      !before || pins.some(([name = '', version = '']) => date.isNewer(name, version, python));
    if (canDiffer) await this.tryVersions({ interpreter, date });
    const older =
      this.isDone || this.repo.settings.python
        ? undefined
        : await olderInterpreter(this.tree, interpreter, date.time);
    if (older) await this.tryVersions({ interpreter: older, date });
    if ((canDiffer || older) && this.best === before)
      this.notes.push(
        `we also tried the dependencies of the release's date, ${date.day}, and they were no better`,
      );
  }

  result(): Candidate<T> {
    if (!this.best) throw this.#failure;
    this.best.record.notes.push(...this.notes);
    return this.best;
  }
}

/** `attempt` builds the environment of a plan, and runs the tests in it. */
export async function searchEnvironments<T extends Trial>(
  repo: Repo,
  tree: Tree,
  interpreter: Interpreter,
  attempt: (plan: Plan) => Promise<Candidate<T>>,
  signal?: AbortSignal,
): Promise<Candidate<T>> {
  const search = new Search(repo, tree, attempt);
  search.notes.push(
    ...damagedLocks(tree).map((file) => `${file} cannot be read, so its versions are not used`),
  );
  const lock = readLock(tree);
  if (lock) await search.tryVersions({ interpreter, lock });
  if (!search.isDone) await search.tryVersions({ interpreter });
  if (lock && search.best && !search.best.record.lock_file)
    search.notes.push(`the versions of ${lock.file} are not used, because more tests pass without them`);
  const date = search.isDone ? undefined : await ReleaseDate.of(repo, tree, signal);
  if (date === 'unknown')
    search.notes.push(
      'the package index gives no upload time for this release, so we could not try the dependencies of its date',
    );
  else if (date) await search.tryDate(date, interpreter);
  return search.result();
}
