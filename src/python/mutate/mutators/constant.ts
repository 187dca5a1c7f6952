import type { Mutator } from '../mutator.js';

/** The integers one above and one below, written in the same style. For example, `0x0F` gives `0x10` and `0x0E`. */
function neighboursOf(written: string): string[] {
  const [, prefix = '', digits = ''] = /^(0[xob])?([\da-f]+)$/i.exec(written) ?? [];
  if (digits === '') return [];
  const radix = { '': 10, '0x': 16, '0o': 8, '0b': 2 }[prefix.toLowerCase()];
  const value = BigInt(written);
  return [value + 1n, ...(value > 0n ? [value - 1n] : [])].map((other) => {
    const text = other.toString(radix).padStart(prefix ? digits.length : 1, '0');
    return prefix + (/[A-F]/.test(digits) ? text.toUpperCase() : text);
  });
}

/** A number goes up or down by one, and `True` becomes `False` and the reverse. */
export const constant: Mutator = {
  name: 'constant',
  invariant: 'boundary',
  mutate({ node, parent }, body) {
    const { start, end, type } = node;
    const written = body.text(node);
    // `while False` would be an obvious mutation.
    if ((type === 'true' || type === 'false') && parent.type !== 'while_statement')
      return [{ start, end, text: type === 'true' ? 'False' : 'True' }];
    if (type === 'float' && /^\d+\.\d+$/.test(written)) {
      const [whole = '', fraction] = written.split('.');
      return neighboursOf(whole).map((other) => ({ start, end, text: `${other}.${fraction}` }));
    }
    if (type !== 'integer' || parent.type === 'while_statement') return [];
    // `x + 0`, `-0` and `x * 1` would be obvious mutations.
    const idle = /^(?:binary_operator|unary_operator|augmented_assignment)$/.test(parent.type)
      ? ['0', ...(/^[*/%]/.test(parent.text) ? ['1'] : [])]
      : [];
    return neighboursOf(written).flatMap((text) => (idle.includes(text) ? [] : [{ start, end, text }]));
  },
};
