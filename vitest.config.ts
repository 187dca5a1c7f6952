import { defineConfig } from 'vitest/config';

/** These replace a module of ours, so they cannot share their modules with other files. */
const MOCKING = ['tests/sandbox/conformance.test.ts', 'tests/sandbox/sandbox.test.ts'];

const common = {
  tags: [{ name: 'slow', description: 'Left to npm run test:slow.', timeout: 900_000 }],
  setupFiles: ['tests/support/around-each-file.ts'],
  // Many tests build a real environment and run real pytest.
  testTimeout: 180_000,
  hookTimeout: 180_000,
  // One more than two cores, since many tests wait on installs and servers.
  maxWorkers: 3,
};

export default defineConfig({
  test: {
    globalSetup: ['tests/support/before-all-files.ts'],
    projects: [
      // A worker keeps its modules from file to file, because loading and compiling them again is slow.
      {
        test: {
          ...common,
          name: 'shared',
          include: ['tests/**/*.test.ts'],
          exclude: MOCKING,
          isolate: false,
        },
      },
      { test: { ...common, name: 'isolated', include: MOCKING } },
    ],
  },
});
