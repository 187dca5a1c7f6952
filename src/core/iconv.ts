import { createRequire } from 'node:module';
import type Iconv from 'iconv-lite';

/** Nearly every file is UTF-8, and most commands read none, so the codec tables load on first use. */
export const iconv = (): typeof Iconv => createRequire(import.meta.url)('iconv-lite');
