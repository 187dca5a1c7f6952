// Writes the pages of the manual that are generated from the code. With --check, it fails if a page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { packagePath } from '../../src/core/package.js';
import { commandsPage } from './commands.js';
import { schemaPage } from './schema.js';

const PAGES = {
  'docs/reference/commands.md': commandsPage(),
  'docs/reference/schema.md': await schemaPage(),
};

for (const [name, page] of Object.entries(PAGES)) {
  const path = packagePath(name);
  if (!process.argv.includes('--check')) {
    writeFileSync(path, page);
  } else if (readFileSync(path, 'utf8') !== page) {
    console.error(`${name} is out of date. Run: npm run docs`);
    process.exitCode = 1;
  }
}
