import { createRequire } from 'node:module';
import type Iconv from 'iconv-lite';

/** Loads the encoding tables on first use. Nearly every file is UTF-8, and most commands never need the tables. */
export const iconv = (): typeof Iconv => createRequire(import.meta.url)('iconv-lite');
