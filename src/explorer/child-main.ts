// The entry point of the explorer's child processes.
import { InputError, messageOf } from '../core/errors.js';

const LOADERS = {
  sync: async () => (await import('./tasks/sync.js')).sync,
  page: async () => (await import('./tasks/query.js')).page,
  sample: async () => (await import('./tasks/query.js')).sample,
  csv: async () => (await import('./tasks/query.js')).csv,
  prepareFigures: async () => (await import('./tasks/figure.js')).prepareFigures,
  figure: async () => (await import('./tasks/figure.js')).figure,
  figureFile: async () => (await import('./tasks/figure.js')).figureFile,
  ablation: async () => (await import('./tasks/ablation.js')).ablation,
  target: async () => (await import('./tasks/target.js')).target,
};

export type Tasks = { [Name in keyof typeof LOADERS]: Awaited<ReturnType<(typeof LOADERS)[Name]>> };
export type ChildReply = { value: unknown } | { error: string; isInput: boolean } | { fatal: string };

const reply = (outcome: ChildReply): unknown => process.send?.(outcome);

// An ordinary exit would wait for DuckDB's threads.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C is sent to the whole process group. Ignore it, because the server decides when its children end.
process.on('SIGINT', () => {});

process.on('message', async ({ task, input }: { task: keyof Tasks; input: never }) => {
  try {
    reply({ value: await (await LOADERS[task]())(input) });
  } catch (error) {
    reply({ error: messageOf(error), isInput: error instanceof InputError });
  }
});

await LOADERS[process.argv[2] as keyof Tasks]();
reply({ value: 'ready' });
