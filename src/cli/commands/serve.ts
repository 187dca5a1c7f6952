import { type ServeOptions, serve } from '../../index.js';
import { defineCommand } from '../command.js';
import { numberFlag } from '../flags.js';

export const serveCommand = defineCommand<ServeOptions>({
  usage: 'serve',
  summary: 'Explore the workspace in a browser',
  description: [
    'Start the explorer, and print its address. The explorer is a web page where you can run SQL, and ' +
      'look at functions, problems, attempts and figures. Press Ctrl-C to stop it.',
    'The server listens only on 127.0.0.1. It has no login, so every user of this machine can read the ' +
      'workspace through it.',
  ],
  page: 'reference/explorer.md',
  flags: [
    numberFlag('--port <n>', 'The port to listen on. 0 chooses a free port. Default: 7420.'),
    numberFlag('--query-seconds <n>', 'The time limit for one query from the page, in seconds. Default: 30.'),
    numberFlag('--query-memory-mb <n>', 'The memory limit for one query, in MB. Default: 2048.'),
    numberFlag('--query-rows <n>', 'The most rows to keep from the result of one query. Default: 500000.'),
  ],
  examples: ['serve', 'serve --port 0 --workspace study'],
  // After this returns, the listening server keeps the process alive until a signal closes the server.
  async run(_args, flags) {
    const { url } = await serve(flags);
    return { data: { url }, text: () => `The explorer is at ${url}\nPress Ctrl-C to stop it.\n` };
  },
});
