// Says what a call graph shows, what it groups, and what it leaves out.
import { sum } from '../../core/collections.js';
import { counted, someNames } from '../../core/wording.js';
import type { CallGraph } from '../../study/call-graph/graph.js';
import { whole } from '../tables/sheet.js';
import { titleOf } from '../wording.js';
import { drawnLinks } from './chart.js';
import type { Layout } from './places.js';

type Sentence = string | false | undefined;

const inWords = (column: string): string =>
  column === 'predicted_difficulty'
    ? 'predicted difficulty'
    : titleOf(column).replace(/^\p{Lu}(?!alstead|ageRank|\p{Lu})/u, (first) => first.toLowerCase());

function onCircles({ functions, size }: CallGraph, { unit, nodes, groups }: Layout): Sentence[] {
  const paths = groups.map(({ path }) => path);
  const disc = paths.includes(null)
    ? 'the methods of a class, or the other functions of the module'
    : paths.every((path) => path?.endsWith('.py'))
      ? 'a module'
      : `${unit === 'function' ? 'a module, or ' : ''}a folder without the parts that have their own discs`;
  return [
    unit === 'function'
      ? `Each circle is a function, and its area shows ${inWords(size)}.`
      : `The functions are grouped into ${counted(nodes.length, unit)}. Each circle is a ${unit}, and its area shows the sum of ${inWords(size)}.`,
    unit === 'function' &&
      nodes.length < functions.length &&
      `The ${whole(functions.length - nodes.length)} smallest functions are left out.`,
    `Each grey disc holds ${disc}.`,
  ];
}

function onColour({ colour, rate, functions }: CallGraph, { unit, nodes }: Layout): Sentence[] {
  const empty = nodes.filter(({ value }) => value === null).length;
  const who =
    rate && (rate.solvers.length > 3 ? counted(rate.solvers.length, 'agent') : someNames(rate.solvers));
  const attempts = counted(sum(functions.map((one) => one.attempts)), 'attempt');
  const tried = counted(functions.filter(({ value }) => value !== null).length, 'function');
  return [
    rate
      ? `The colour shows the ${rate.name.toLowerCase()} of ${who} on problems with one corruption, from ${attempts} at ${tried}.`
      : `The colour shows ${unit === 'function' ? '' : 'the mean of '}${inWords(colour)}.`,
    empty > 0 &&
      `A white circle has no ${rate ? 'attempt that counts' : 'value'} (${whole(empty)} of ${whole(nodes.length)}).`,
  ];
}

function onArrows(layout: Layout, leaving: number): Sentence[] {
  const { unit, links } = layout;
  const drawn = drawnLinks(layout);
  const share = (100 * sum(drawn.map(({ calls }) => calls))) / sum(links.map(({ calls }) => calls));
  return [
    links.length > 0 &&
      `An arrow points from the caller to the callee${unit === 'function' ? '' : `, and is wider for more calls. Calls inside a ${unit} are not drawn`}.`,
    drawn.length < links.length &&
      `Only ${whole(drawn.length)} of the ${counted(links.length, 'arrow')} are drawn, ${unit === 'function' ? 'mainly those between large functions' : `which hold ${Math.floor(share)}% of the calls between ${unit}s`}.`,
    leaving > 0 && `The figure leaves out ${counted(leaving, 'call')} to or from the rest of the repository.`,
  ];
}

function onProblem({ problem, functions }: CallGraph, { unit }: Layout): Sentence[] {
  if (!problem) return [];
  const shown = functions.filter(({ id }) => problem.functions.includes(id));
  const missing = problem.functions.length - shown.length;
  const names = someNames(
    shown.map(({ qualname }) => qualname),
    4,
  );
  return [
    shown.length > 0 &&
      `Blue marks ${unit === 'function' ? 'the functions that' : `the ${unit}s whose functions`} the problem ${problem.id} corrupts: ${names}.`,
    missing > 0 &&
      `The figure does not show ${counted(missing, 'function')} of the problem ${problem.id}, from another module or an earlier snapshot.`,
  ];
}

function onNames({ labels, nodes, groups }: Layout): Sentence[] {
  const titles = labels.filter(({ kind }) => kind === 'group').length;
  const some = (shown: number, all: number, noun: string): string[] =>
    shown < all ? [`${whole(shown)} of the ${counted(all, noun)}`] : [];
  const parts = [
    ...some(labels.length - titles, nodes.length, 'circle'),
    ...some(titles, groups.length, 'disc'),
  ];
  return [parts.length > 0 && `Names are shown for ${parts.join(', and for ')}.`];
}

export function captionOf(graph: CallGraph, layout: Layout): string {
  const { repo, module, functions } = graph;
  const ids = new Set(functions.map(({ id }) => id));
  const calls = graph.calls.filter(({ caller, callee }) => ids.has(caller) && ids.has(callee));
  const leaving = graph.calls.filter(({ caller, callee }) => ids.has(caller) !== ids.has(callee));
  const traced = calls.filter(({ is_static }) => !is_static).length;
  const sentences = [
    `The call graph of ${module === undefined ? repo : `${module} in ${repo}`}, with ${counted(functions.length, 'function')} and ${counted(calls.length, 'call')}.`,
    traced > 0 &&
      `Static analysis found ${whole(calls.length - traced)} of the calls, and the tests showed the rest.`,
    ...onCircles(graph, layout),
    ...onColour(graph, layout),
    ...onArrows(layout, module === undefined ? 0 : leaving.length),
    ...onProblem(graph, layout),
    ...onNames(layout),
  ];
  return sentences.filter(Boolean).join(' ');
}
