/** What a stage reports to its caller while it works. */
export type StageEvent =
  { type: 'progress'; task: string; done: number; total: number } | { type: 'notice'; message: string };

export type OnEvent = (event: StageEvent) => void;

/** Reports the start of a task. Returns a function that reports finished steps, up to `total`. */
export function startTask(onEvent: OnEvent, task: string, total: number): (steps?: number) => void {
  let done = 0;
  if (total > 0) onEvent({ type: 'progress', task, done, total });
  return (steps = 1) => {
    if (steps === 0 || done === total) return;
    done = Math.min(total, done + steps);
    onEvent({ type: 'progress', task, done, total });
  };
}
