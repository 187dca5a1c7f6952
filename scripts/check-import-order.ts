// Fails when a folder of src/ imports from its own row or a later one, or when anything but db opens DuckDB.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';

const ROWS: string[][] = [
  ['core'],
  ['python', 'stats'],
  ['difficulty'],
  ['schema'],
  ['store', 'sandbox', 'models'],
  ['db'],
  ['analysis', 'repos'],
  ['pytest'],
  ['grading'],
  ['agents'],
  ['corruptions'],
  ['study'],
  ['jobs'],
  ['pipeline'],
  ['import', 'export', 'figures'],
  ['report', 'explorer'],
  ['library'],
  ['index.ts'],
  ['cli'],
];

// Static, dynamic and bare imports, and re-exports. TypeScript 7 has no compiler API to ask instead.
const IMPORT = /\b(?:from|import)\s*\(?\s*['"]([^'"\n]+)['"]/g;

const topOf = (path: string): string => (path.split('/')[0] ?? '').replace(/\.js$/, '.ts');
const rowOf = (top: string): number => ROWS.findIndex((row) => row.includes(top));

function faultsIn(source: string, file: string): string[] {
  const own = topOf(file);
  if (rowOf(own) < 0) return [`${file}: ${own} has no row in the import order`];
  return [...readFileSync(join(source, file), 'utf8').matchAll(IMPORT)].flatMap(([, specifier = '']) => {
    if (specifier.startsWith('@duckdb/') && own !== 'db') return [`${file}: only db may open DuckDB`];
    if (!specifier.startsWith('.')) return [];
    const target = topOf(normalize(join(dirname(file), specifier)));
    const allowed = target === own || (rowOf(target) >= 0 && rowOf(target) < rowOf(own));
    return allowed ? [] : [`${file}: ${own} may not import from ${target}`];
  });
}

const source = process.argv[2] ?? 'src';
const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((f) => /\.tsx?$/.test(f));
const faults = files.flatMap((file) => faultsIn(source, file));
console.log(faults.length ? faults.join('\n') : `Import order holds in ${files.length} files.`);
process.exitCode = faults.length ? 1 : 0;
