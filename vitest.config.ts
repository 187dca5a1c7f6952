import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/**/*.slow.test.ts'],
    tags: [{ name: 'slow', description: 'Left to npm run test:slow.' }],
    globalSetup: ['tests/support/waive-sandbox.ts'],
    setupFiles: ['tests/support/clear-keys.ts'],
    // Many tests build a real environment and run real pytest.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // One more than two cores, since many tests wait on installs and servers.
    maxWorkers: 3,
  },
});
