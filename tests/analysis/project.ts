// Small inline projects, analysed on this thread.
import { extractFile } from '../../src/analysis/extract/extract.js';
import { resolveCalls } from '../../src/analysis/resolve/resolve.js';
import { loadGrammar } from '../../src/python/grammar.js';
import { dedent } from '../support/folders.js';

const grammar = await loadGrammar();

export const extract = (source: string) => extractFile(Buffer.from(dedent(source)), grammar);

/** Edges as `caller > callee resolution`. With several files, a function is written `path:qualname`. */
export function graphOf(project: string | Record<string, string>, importRoots = ['']) {
  const sources = typeof project === 'string' ? { 'm.py': project } : project;
  const files = Object.entries(sources).map(([path, source]) => ({ path, ...extract(source) }));
  const names = files.flatMap(({ path, functions }) =>
    functions.map(
      ({ qualname, ordinal }) =>
        `${files.length > 1 ? `${path}:` : ''}${qualname}${ordinal ? `#${ordinal}` : ''}`,
    ),
  );
  const { edges, unresolved } = resolveCalls(files, { repo: 'demo', importRoots });
  return {
    problems: files.flatMap(({ problems }) => problems),
    edges: edges.map(({ caller, callee, resolution }) => `${names[caller]} > ${names[callee]} ${resolution}`),
    unresolved: unresolved.map(({ line, callee, reason }) => `${line} ${callee}: ${reason}`),
  };
}

/** What the function `main` calls, as `callee resolution`, sorted. */
export function calleesOfMain(project: string | Record<string, string>, importRoots?: string[]): string[] {
  const { edges, problems } = graphOf(project, importRoots);
  if (problems.length) throw new Error(`The project does not parse: ${JSON.stringify(problems)}`);
  return edges.flatMap((edge) => /(?:^|[:.])main > (.*)/.exec(edge)?.[1] ?? []).sort();
}
