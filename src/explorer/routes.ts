// The requests that the page can make. None of them changes anything. POST is used only because a query can be too long
// for a URL.
import { resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { shellWord } from '../core/wording.js';
import type { Snapshot } from '../db/explorer/snapshot.js';
import type { Workspace } from '../store/workspace.js';
import type { State } from './api.js';
import type { FigureMaker } from './figure-maker.js';
import type { LiveIndex } from './live-index.js';
import type { QueryPool } from './query-pool.js';
import { HttpError, jsonReply, type Reply } from './reply.js';
import { attemptDetail } from './views/attempt.js';
import { catalog } from './views/catalog.js';
import { figureChoices, figureSchema } from './views/figures.js';
import { functionDetail } from './views/function.js';
import { difficultyMap, mapSchema } from './views/map.js';
import { overview } from './views/overview.js';
import { problemDetail } from './views/problem.js';

export interface Services {
  workspace: Workspace;
  index: LiveIndex;
  queries: QueryPool;
  figures: FigureMaker;
}

/** `input` is the URL's parameters, or the body of a POST. `signal` aborts when the client disconnects. */
type Route = (services: Services, input: unknown, signal: AbortSignal) => Promise<Reply>;

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new InputError(`The address or the request is not valid.\n${z.prettifyError(parsed.error)}`);
}

const view =
  <T>(
    schema: z.ZodType<T>,
    read: (snapshot: Snapshot, input: T, workspace: Workspace) => Promise<unknown>,
  ): Route =>
  async ({ index, workspace }, input) =>
    jsonReply(await index.read((snapshot) => read(snapshot, parse(schema, input), workspace)));

const nothing = z.object({});
const id = z.object({ id: z.string() });
const query = z.object({ ticket: z.string(), sql: z.string(), params: z.record(z.string(), z.string()) });
const sorted = query.extend({ sort: z.object({ column: z.string(), descending: z.boolean() }).nullable() });
const paged = sorted.extend({ page: z.int().nonnegative(), mayRun: z.boolean() });

const figureFile = figureSchema.extend({ format: z.enum(['svg', 'png', 'pdf', 'json']) });

const jobOf = <T>({ index, queries }: Services, schema: z.ZodType<T>, input: unknown) => ({
  ...parse(schema, input),
  database: index.database,
  limits: queries.limits,
});

function stateOf({ workspace: { root }, index }: Services): State {
  index.refresh();
  // The user may paste a command into a shell that does not have this process's environment variables.
  const flag =
    root === resolve('.breakpoint') && !process.env.BREAKPOINT_WORKSPACE
      ? ''
      : ` --workspace ${shellWord(root)}`;
  return { version: index.version, trouble: index.trouble, running: index.running, workspace: root, flag };
}

export const ROUTES: Record<string, Route> = {
  'GET /api/state': async (services) => jsonReply(stateOf(services)),
  'GET /api/overview': view(nothing, (snapshot) => snapshot.once(overview)),
  'GET /api/catalog': view(nothing, (snapshot) => snapshot.once(catalog)),
  'GET /api/figures': view(nothing, (snapshot) => snapshot.once(figureChoices)),
  'GET /api/map': view(mapSchema, difficultyMap),
  'GET /api/function': view(id, functionDetail),
  'GET /api/problem': view(id, problemDetail),
  'GET /api/attempt': view(id.extend({ run: z.string().optional() }), attemptDetail),

  'POST /api/figure': async ({ index, figures }, input, signal) => {
    const job = { ...parse(figureSchema, input), database: index.database, version: index.version };
    return jsonReply(await figures.ask(signal, (child) => child.call('figure', job)));
  },
  'POST /api/figure-file': async ({ index, figures }, input, signal) => {
    const job = { ...parse(figureFile, input), database: index.database, version: index.version };
    const body = await figures.ask(signal, (child) => child.call('figureFile', job));
    return { type: 'application/octet-stream', body };
  },
  'POST /api/query': async (services, input, signal) => {
    const job = jobOf(services, paged, input);
    return jsonReply(await services.queries.ask(job, signal, (child) => child.call('page', job)));
  },
  'POST /api/keep': async ({ queries }, input) => jsonReply(queries.keep(parse(query, input))),
  'POST /api/sample': async (services, input, signal) => {
    const job = jobOf(services, query.extend({ columns: z.array(z.string()).min(1).max(3) }), input);
    return jsonReply(await services.queries.ask(job, signal, (child) => child.call('sample', job)));
  },
  'POST /api/csv': async (services, input, signal) => {
    const job = jobOf(services, sorted, input);
    const answer = await services.queries.ask(job, signal, (child) => child.call('csv', job));
    if (answer.fault) throw new HttpError(422, answer.fault.message);
    return { type: 'text/csv; charset=utf-8', body: answer.result };
  },
};
