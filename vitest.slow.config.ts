import { defineConfig } from 'vitest/config';
import quick from './vitest.config.js';

export default defineConfig({
  test: { ...quick.test, exclude: [], testTimeout: 900_000 },
});
