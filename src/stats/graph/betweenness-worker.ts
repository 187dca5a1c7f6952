// A worker thread that computes the betweenness of the graph it is started with.
import { parentPort, workerData } from 'node:worker_threads';
import type { Adjacency } from './adjacency.js';
import { betweenness } from './betweenness.js';

parentPort?.postMessage(betweenness(workerData as Adjacency));
