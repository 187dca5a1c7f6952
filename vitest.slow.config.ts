import { defineConfig } from 'vitest/config';
import quick from './vitest.config.js';

export default defineConfig({
  test: { ...quick.test, include: ['tests/**/*.slow.test.ts'], exclude: [], testTimeout: 900_000 },
});
