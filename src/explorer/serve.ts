import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { checkWhole } from '../core/checks.js';
import { codeOf, InputError } from '../core/errors.js';
import { analyzeOutdated } from '../pipeline/analyze/analyze.js';
import { notify, openStage, type StageOptions } from '../pipeline/stage.js';
import { loadAssets } from './assets.js';
import { FigureMaker } from './figure-maker.js';
import { DEFAULT_LIMITS, type QueryLimits } from './limits.js';
import { LiveIndex } from './live-index.js';
import { QueryPool } from './query-pool.js';
import { respond } from './respond.js';
import type { Services } from './routes.js';
import { prepareViews } from './views/prepare.js';

export interface ServeOptions extends StageOptions {
  /** Default 7420. 0 takes any free port. */
  port?: number | undefined;
  /** The limits on a query that is run from the page. Defaults: 30 s, 2,048 MB and 500,000 rows. */
  querySeconds?: number | undefined;
  queryMemoryMb?: number | undefined;
  queryRows?: number | undefined;
}

export interface Explorer {
  url: string;
  close(): Promise<void>;
}

const DEFAULT_PORT = 7420;
const DAY = 86_400;

function limitsOf({ querySeconds, queryMemoryMb, queryRows }: ServeOptions): QueryLimits {
  return {
    seconds: Math.min(DAY, checkWhole(querySeconds, '--query-seconds') ?? DEFAULT_LIMITS.seconds),
    megabytes: checkWhole(queryMemoryMb, '--query-memory-mb', 64) ?? DEFAULT_LIMITS.megabytes,
    rows: checkWhole(queryRows, '--query-rows') ?? DEFAULT_LIMITS.rows,
  };
}

async function listen(server: Server, port: number): Promise<string> {
  if (checkWhole(port, '--port', 0) > 65_535)
    throw new InputError(`--port must be at most 65535, not ${port}.`);
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const cause = { EADDRINUSE: 'is in use', EACCES: 'needs permissions that this user does not have' }[
      codeOf(error) ?? ''
    ];
    if (!cause) throw error;
    throw new InputError(
      `Port ${port} ${cause}. Pass another port with --port, or use --port 0 for any free port.`,
    );
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

export async function serve(options: ServeOptions): Promise<Explorer> {
  const stage = openStage(options);
  const { workspace, signal } = stage;
  const [limits, assets] = [limitsOf(options), loadAssets()];
  await analyzeOutdated(stage);
  const server = createServer();
  const url = await listen(server, options.port ?? DEFAULT_PORT);

  const services: Services = {
    workspace,
    index: new LiveIndex(workspace, prepareViews),
    queries: new QueryPool(limits),
    figures: new FigureMaker('figure'),
    ablations: new FigureMaker('ablation'),
    targets: new FigureMaker('target'),
  };
  // The process for figures starts now, and loads Vega while the index is brought up to date.
  services.figures.ask(signal, async () => {}).catch(() => {});
  const ready = services.index.load().then(() => services);
  server.on('request', (request, response) => respond(request, response, ready, assets));

  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    server.close().closeAllConnections();
    services.queries.close();
    for (const maker of [services.figures, services.ablations, services.targets]) maker.close();
    closing ??= services.index.close();
    return closing;
  };
  signal.addEventListener('abort', close);
  const slow = setTimeout(() => notify(stage, 'Bringing the database up to date.'), 3000);
  try {
    await ready;
    signal.throwIfAborted();
  } catch (error) {
    await close();
    throw error;
  } finally {
    clearTimeout(slow);
  }
  const { database, version } = services.index;
  // Errors are ignored here. They are reported when the user asks for a figure.
  services.figures
    .ask(signal, (child) => child.call('prepareFigures', { database, version }))
    .catch(() => {});
  return { url, close };
}
