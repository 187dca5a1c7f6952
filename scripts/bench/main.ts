// `npm run bench` runs every benchmark, and `npm run bench -- NAME ARGS...` one of them.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';

const files = readdirSync(new URL('.', import.meta.url), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.bench.ts'))
  .sort();
const nameOf = (file: string): string => basename(file, '.bench.ts');
const [wanted, ...args] = process.argv.slice(2);
const chosen = files.filter((file) => wanted === undefined || nameOf(file) === wanted);

if (chosen.length === 0) {
  console.error(`There is no benchmark "${wanted}". Use one of: ${files.map(nameOf).join(', ')}.`);
  process.exitCode = 2;
}
for (const file of chosen) {
  console.log(`\n## ${nameOf(file)}\n`);
  const benchmark = (await import(`./${file}`)) as { run(args: string[]): Promise<void> };
  await benchmark.run(args);
}
