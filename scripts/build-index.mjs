// Writes the empty index, from which every workspace's database starts.
/** @type {typeof import('../src/db/connection.js')} */
const { withDatabase } = await import(new URL('../dist/db/connection.js', import.meta.url).href);
/** @type {typeof import('../src/db/schema.js')} */
const { EMPTY_INDEX, SCHEMA_SQL, STORAGE } = await import(
  new URL('../dist/db/schema.js', import.meta.url).href
);

await withDatabase(EMPTY_INDEX, STORAGE, (connection) => connection.run(`BEGIN; ${SCHEMA_SQL}; COMMIT`));
