const MOST = { lines: 2000, characters: 200_000 };

/** Takes a text's lines as they stream by, each with something that the caller knows of it. */
export interface LineSink<Detail> {
  add(line: string, detail: Detail): void;
  end(): void;
}

/** Holds back a text's first lines, so that `open` can see how it is written before it reads any. */
export function afterSample<Detail = void>(
  open: (sample: string[]) => (line: string, detail: Detail) => void,
): LineSink<Detail> {
  const held: [string, Detail][] = [];
  let characters = 0;
  let read: ((line: string, detail: Detail) => void) | undefined;
  function end(): void {
    read ??= open(held.map(([line]) => line.slice(0, MOST.characters)));
    for (const [line, detail] of held.splice(0)) read(line, detail);
  }
  function add(line: string, detail: Detail): void {
    if (read) return read(line, detail);
    held.push([line, detail]);
    characters += line.length;
    if (held.length >= MOST.lines || characters >= MOST.characters) end();
  }
  return { add, end };
}
