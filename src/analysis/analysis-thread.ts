// A thread that analyses one repository. It sends the number of files that are done, and at the end the analysis.
import { parentPort, workerData } from 'node:worker_threads';
import { analyzeSources } from './analyze.js';

const { input, cacheDir, jobs } = workerData;
const send = (message: unknown): void => parentPort?.postMessage(message);

send(await analyzeSources(input, { cacheDir, jobs, onProgress: send }));
