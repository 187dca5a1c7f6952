import { afterAll, vi } from 'vitest';
import { removeFolders } from './folders.js';
import { clearUserVariables } from './user-variables.js';

clearUserVariables();

// The next file runs in this process too.
afterAll(() => {
  vi.unstubAllEnvs();
  removeFolders();
});
