// Progress and notices, on stderr.
import { createRequire } from 'node:module';
import type * as Bars from 'cli-progress';
import { printable } from '../core/printable.js';
import type { StageEvent } from '../core/progress.js';

/** When stderr is not a terminal, a task prints a line when it starts, when it ends, and this often in between. */
const LOG_EVERY_MS = 15_000;
/** An earlier estimate of the remaining time would mostly measure the start-up. */
const ESTIMATE_AFTER_MS = 5000;

type Progress = Extract<StageEvent, { type: 'progress' }>;
type OpenTask = Progress & Record<'startedAt' | 'advancedAt' | 'loggedAt', number>;

/** Assumes that the remaining steps take as long as the finished steps did. */
function timeLeft({ done, total, startedAt, advancedAt }: OpenTask): string {
  const spent = advancedAt - startedAt;
  if (done === 0 || done === total || spent < ESTIMATE_AFTER_MS) return '';
  const seconds = Math.ceil((spent * (total - done)) / done / 1000);
  return `, about ${seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

/** On a terminal, one bar shows the oldest unfinished task, and each finished task prints a line. */
export class ProgressDisplay {
  readonly #open = new Map<string, OpenTask>();
  /** The notices printed so far. Several stages of one command may send the same notice. */
  readonly #told = new Set<string>();
  #bar: { task: string; bar: Bars.SingleBar } | undefined;

  show = (event: StageEvent): void => {
    if (event.type === 'progress') {
      this.#advance(event);
    } else if (!this.#told.has(event.message)) {
      this.#told.add(event.message);
      this.#print(event.message);
    }
    this.#draw();
  };

  stop(): void {
    this.#bar?.bar.stop();
    this.#bar = undefined;
  }

  #advance(event: Progress): void {
    const { task, done, total } = event;
    const now = performance.now();
    const { startedAt = now, loggedAt = Number.NEGATIVE_INFINITY } = this.#open.get(task) ?? {};
    const isDue = done === total || (!process.stderr.isTTY && now - loggedAt > LOG_EVERY_MS);
    const open = { ...event, startedAt, advancedAt: now, loggedAt: isDue ? now : loggedAt };
    if (isDue)
      this.#print(
        total === 1 ? `${task}${done ? ': done' : ''}` : `${task}: ${done}/${total}${timeLeft(open)}`,
      );
    if (done === total) this.#open.delete(task);
    else this.#open.set(task, open);
  }

  #print(line: string): void {
    this.stop();
    process.stderr.write(`${printable(line)}\n`);
  }

  #draw(): void {
    if (!process.stderr.isTTY) return;
    const open = [...this.#open.values()];
    const shown = open.find(({ done }) => done > 0) ?? open[0];
    if (shown?.task !== this.#bar?.task) this.stop();
    if (!shown) return;
    const payload = {
      task: printable(shown.task) + timeLeft(shown),
      others: open.length > 1 ? ` (and ${open.length - 1} more)` : '',
    };
    if (!this.#bar) {
      const options = {
        stream: process.stderr,
        clearOnComplete: true,
        linewrap: false,
        barsize: 24,
        barCompleteChar: '█',
        barIncompleteChar: '░',
      };
      // Quick commands draw no bar, so we load the package only when it is needed.
      const { SingleBar }: typeof Bars = createRequire(import.meta.url)('cli-progress');
      this.#bar = {
        task: shown.task,
        bar: new SingleBar({ ...options, format: '{bar} {value}/{total} {task}{others}' }),
      };
      this.#bar.bar.start(shown.total, shown.done, payload);
    }
    this.#bar.bar.update(shown.done, payload);
  }
}
