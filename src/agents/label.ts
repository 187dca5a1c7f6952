/** If a name is defined more than once, the later definitions are labelled `name#2`, `name#3` and so on. */
export function labelOf({ qualname, ordinal }: { qualname: string; ordinal: number }): string {
  return ordinal === 0 ? qualname : `${qualname}#${ordinal + 1}`;
}
