import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { packagePath } from '../../src/core/package.js';
import { shellWord } from '../../src/core/wording.js';
import { plot, report } from '../../src/index.js';
import { writeFolder } from '../../src/report/paper-folder.js';
import { newFolder, newPath } from '../support/folders.js';
import { latexFaults, NO_PDFLATEX } from '../support/pdflatex.js';
import { fileOf, workspaceOf } from '../support/studies.js';

test("a paper's folder loses its outdated files, but nothing that the user changed or added", () => {
  const folder = newFolder({ 'mine.tex': 'mine' });
  const files = (content: string, ...paths: string[]) => paths.map((path) => ({ path, content }));
  const read = (path: string) => existsSync(join(folder, path)) && readFileSync(join(folder, path), 'utf8');
  expect(writeFolder(folder, files('old', 's/a', 's/b', 's/c', 's/d'), [])).toEqual([]);
  for (const path of ['s/b', 's/d']) writeFileSync(join(folder, path), 'edited');
  expect(writeFolder(folder, files('new', 's/a', 's/b'), [])).toHaveLength(3);
  expect(['s/a', 's/b', 's/b.old-1', 's/c', 's/d', 'mine.tex'].map(read)).toEqual([
    'new',
    'new',
    'edited',
    false,
    'edited',
    'mine',
  ]);
});

const SETTINGS = `
agents = ["c", "it's k=1, $HOME", "a"]
pooled_curve = true
where = "repo <> 'repo-0'"

[rename]
"it's k=1, $HOME" = "50% & T=0 #1"

[figures.size]
figure = "metric"
metric = "code_line_count"
edges = [8, 20]
x_label = "- Size"
width = "7.5cm"
height = "2.4in"
format = "png"

[figures.heatmap]
format = "svg"

[figures.metric]
skip = true

[tables.by-size]
by = ["solver", "code_line_count"]
bins = 3
`;

async function paper() {
  const rows = simulate({ agents: ['a', 'b', 'c', "it's k=1, $HOME"], problems: 80, repos: 7, samples: 2 });
  const workspace = await workspaceOf([...rows], { set: 'my set' });
  const options = { workspace, paper: newPath('the paper'), settings: fileOf(SETTINGS, 'paper.toml') };
  return { ...options, ...(await report(options)) };
}

test('each command of a paper makes its files again, byte for byte', { tags: ['slow'] }, async () => {
  const { path, files = [], figures, workspace, settings } = await paper();
  const made = files.filter((file) => file.includes('/'));
  const before = made.map((file) => readFileSync(join(path, file)));
  expect(made.map((file) => file.split('/')[1])).toEqual(
    expect.arrayContaining([
      'agents.pdf',
      'size.png',
      'size.caption.tex',
      'heatmap.svg',
      'by-size.table.tex',
    ]),
  );
  expect(figures).toContainEqual({ set: 'my set', figure: 'tools', reason: 'no attempt made a tool call' });
  expect(figures.filter(({ figure }) => figure.startsWith('metric'))).toEqual([]);

  const alone = await plot({ workspace, settings, figure: 'size', set: 'my set' });
  expect(readFileSync(alone.path).equals(before[made.findIndex((file) => file.endsWith('size.png'))])).toBe(
    true,
  );

  for (const file of made) rmSync(join(path, file));
  const main = [process.execPath, packagePath('dist/cli/main.js')].map(shellWord).join(' ');
  const bin = newFolder({ breakpoint: `#!/bin/sh\nexec ${main} "$@"\n` });
  chmodSync(join(bin, 'breakpoint'), 0o755);
  const env = { ...process.env, PATH: `${bin}:${process.env.PATH}` };
  execFileSync('sh', [join(path, 'commands.sh')], { env, stdio: 'pipe' });
  expect(made.filter((file, at) => !readFileSync(join(path, file)).equals(before[at]))).toEqual([]);

  const wrong = fileOf('only_listed = true\n[figures.metric]\nmetric = "lines"', 'wrong.toml');
  await expect(report({ workspace, paper: path, settings: wrong })).rejects.toThrow(
    /wrong.toml, \[figures.metric\]: --metric cannot use "lines"/,
  );
});

test("a paper's files compile", { tags: ['slow'] }, async ({ skip }) => {
  skip(Boolean(NO_PDFLATEX), String(NO_PDFLATEX));
  expect(latexFaults((await paper()).path, 'preview')).toEqual([]);
});
