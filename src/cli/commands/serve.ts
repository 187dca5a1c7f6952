import { type ServeOptions, serve } from '../../index.js';
import { defineCommand } from '../command.js';
import { numberFlag } from '../flags.js';

export const serveCommand = defineCommand<ServeOptions>({
  usage: 'serve',
  summary: 'explore the workspace in a browser',
  flags: [
    numberFlag('--port <n>', 'the port on 127.0.0.1 (default: 7420; 0 takes any free one)'),
    numberFlag('--query-seconds <n>', 'the time that one query of the page may take (default: 30)'),
    numberFlag('--query-memory-mb <n>', 'the memory that it may take (default: 2048)'),
    numberFlag('--query-rows <n>', 'the rows that are kept of its result (default: 500000)'),
  ],
  examples: ['serve', 'serve --port 0 --workspace study'],
  // The open port keeps the process alive after this returns, until a signal closes it.
  async run(_args, flags) {
    const { url } = await serve(flags);
    return { data: { url }, text: () => `The explorer is at ${url}\nPress Ctrl-C to stop it.\n` };
  },
});
