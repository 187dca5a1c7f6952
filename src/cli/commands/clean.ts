import { Option } from 'commander';
import { type CleanOptions, clean } from '../../index.js';
import { defineCommand } from '../command.js';

const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;

export const cleanCommand = defineCommand<CleanOptions>({
  usage: 'clean',
  summary: 'Free disk space',
  description: [
    "Delete the workspace's caches, and stored files that are more than an hour old and that nothing " +
      'uses. No result changes. Python environments are part of the caches, so they are built again when ' +
      'a command needs them.',
  ],
  page: 'reference/upkeep.md',
  flags: [new Option('--dry-run', 'Only show how much space would be freed.')],
  examples: ['clean --dry-run', 'clean'],
  async run(_args, flags) {
    const data = await clean(flags);
    const sizes = `${megabytes(data.cache_bytes)} of caches and ${megabytes(data.blob_bytes)} of unused content`;
    return { data, text: () => `${flags.dryRun ? 'This would reclaim' : 'Reclaimed'} ${sizes}.\n` };
  },
});
