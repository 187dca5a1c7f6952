// A slider for the solve rate that a new set should have, and the `select` command that makes this set.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted, shellWord } from '../../../core/wording.js';
import { sentence } from '../../../figures/tables/sheet.js';
import type { Target, TargetAnswer } from '../../calibration-api.js';
import { amend, type Params } from '../address.js';
import { number } from '../numbers.js';
import { useView } from '../server.js';
import { Command } from './command.js';
import { DraftInput } from './draft-input.js';
import { Choice } from './layout.js';
import { Alert, Empty, Note, Pending } from './notices.js';

function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted}-${copy}`;
  return name;
}

/** Each of the two histograms has its own scale, because the set is only a small part of the pool. */
function Chances({ bins }: Pick<Target, 'bins'>): JSX.Element {
  const heightOf = (bin: Target['bins'][number], part: 'available' | 'chosen'): string =>
    `${(100 * bin[part]) / Math.max(...bins.map((one) => one[part]))}%`;
  return (
    <div
      class="chances"
      role="img"
      aria-label="The predicted chances of a solve, in the pool and in the new set"
    >
      {bins.map((bin, at) => (
        <div key={at} title={`${number(bin.chosen)} of ${number(bin.available)}`}>
          <span style={{ height: heightOf(bin, 'available') }} />
          <span class="chosen" style={{ height: heightOf(bin, 'chosen') }} />
        </div>
      ))}
    </div>
  );
}

function Slider({ target, taken }: { target: Target; taken: string[] }): JSX.Element {
  const { agent, pool, count, available, range, predicted } = target;
  const [dragged, setDragged] = useState<number>();
  // An answer to an earlier position must not move the slider back.
  useEffect(() => setDragged((now) => (now === target.rate ? undefined : now)), [target]);
  const rate = Math.max(range[0], Math.min(range[1], dragged ?? target.rate));
  const name = freeName(`rate-${rate}`, taken);
  const words = [
    'select',
    name,
    '--sql',
    pool.sql,
    '--target-solve-rate',
    rate / 100,
    '--for',
    agent,
    '--count',
    count,
  ];
  const noun = pool.holds.slice(0, -1);
  return (
    <div class="target">
      <p class="rate">
        Target <output>{rate}%</output>
      </p>
      <Chances bins={target.bins} />
      <input
        type="range"
        aria-label="Target solve rate"
        aria-valuetext={`${rate}%`}
        min={range[0]}
        max={range[1]}
        value={rate}
        style={{ marginLeft: `calc(${range[0]}% - 8px)`, width: `calc(${range[1] - range[0]}% + 16px)` }}
        onInput={(event) => setDragged(event.currentTarget.valueAsNumber)}
        onChange={(event) => amend({ rate: event.currentTarget.value }, { minor: true })}
      />
      <p class="ends muted">
        <span>0%</span>
        <span>Predicted chance of a solve</span>
        <span>100%</span>
      </p>
      <p class="caption" aria-busy={rate !== target.rate}>
        Grey shows the pool of {counted(available, noun)}, and blue the {number(count)} that the command
        chooses, each on its own scale. Their predicted solve rate is{' '}
        {rate === target.rate ? `${(100 * predicted).toFixed(1)}%` : '…'}. A set of this size can reach{' '}
        {range[0]}% to {range[1]}%.
      </p>
      {target.notices.map((notice) => (
        <Note key={notice}>{notice}</Note>
      ))}
      <Command args={words.map((word) => shellWord(String(word))).join(' ')} />
      {pool.holds === 'functions' && (
        <p class="caption">
          Then make the problems with <code>breakpoint corrupt {name}</code>.
        </p>
      )}
    </div>
  );
}

interface Props {
  set: string | undefined;
  /** The arguments of the `calibrate` command for this set. */
  calibrate: string;
  taken: string[];
  params: Params;
}

export function TargetRate({ set, calibrate, taken, params }: Props): JSX.Element {
  const { agent, pool, count, rate } = params;
  const size = /^[1-9]\d{0,8}$/.test(count ?? '') ? count : undefined;
  const loaded = useView<TargetAnswer>('target', { set, agent, pool, count: size, rate });
  if (!loaded.data) return <Pending of={loaded} />;
  const { agents, pools, target } = loaded.data;
  if (pools.length === 0)
    return (
      <Empty title="There are no functions to select">
        <p>Imported tasks cannot be selected. Add a repository of your own:</p>
        <Command args="add FOLDER" />
        <Command args="analyze" />
      </Empty>
    );
  if (agents.length === 0)
    return (
      <Empty title="These attempts have no stored calibration yet">
        <p>A target needs one, and the explorer stores nothing. Run this, and the slider will appear here:</p>
        <Command args={calibrate} />
      </Empty>
    );
  const choice = (label: string, name: string, options: string[]): JSX.Element => (
    <Choice
      {...{ label, options }}
      value={options.find((option) => option === params[name]) ?? options[0]}
      onChange={(value) => amend({ [name]: value }, { minor: true })}
    />
  );
  return (
    <div aria-busy={loaded.isLoading}>
      <div class="controls">
        {choice('Agent', 'agent', agents)}
        {choice('Choose from', 'pool', pools)}
        <label class="field size">
          <span>Size</span>
          <DraftInput
            placeholder={'count' in target ? String(target.count) : ''}
            value={count ?? ''}
            onChange={(event) => amend({ count: event.currentTarget.value.trim() || null }, { minor: true })}
          />
        </label>
      </div>
      {count !== size ? (
        <Alert>The size must be a whole number of at least 1.</Alert>
      ) : 'reason' in target ? (
        <Note>{sentence(target.reason)}</Note>
      ) : (
        <Slider {...{ target, taken }} />
      )}
    </div>
  );
}
