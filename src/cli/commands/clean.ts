import { Option } from 'commander';
import { type CleanOptions, clean } from '../../index.js';
import { defineCommand } from '../command.js';

const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;

export const cleanCommand = defineCommand<CleanOptions>({
  usage: 'clean',
  summary: 'reclaim the disk from caches and from what was removed; no result changes',
  flags: [new Option('--dry-run', 'only measure')],
  examples: ['clean --dry-run', 'clean'],
  async run(_args, flags) {
    const data = await clean(flags);
    const sizes = `${megabytes(data.cache_bytes)} of caches and ${megabytes(data.blob_bytes)} of unused content`;
    return { data, text: () => `${flags.dryRun ? 'This would reclaim' : 'Reclaimed'} ${sizes}.\n` };
  },
});
