/** About how many characters of arguments one function remembers. */
const ROOM = 2e6;

/** A pure function of plain data, which remembers its latest answers. They must not be changed. */
export function remembered<In, Out>(work: (input: In) => Out): (input: In) => Out {
  const known = new Map<string, Out>();
  let size = 0;
  return (input) => {
    const key = JSON.stringify(input);
    const answer = known.get(key) ?? work(input);
    if (!known.delete(key)) size += key.length;
    for (const old of known.keys()) {
      if (size <= ROOM) break;
      known.delete(old);
      size -= old.length;
    }
    known.set(key, answer);
    return answer;
  };
}
