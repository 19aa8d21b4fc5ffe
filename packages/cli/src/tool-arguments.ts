import { UsageError } from "./usage-error.ts";

/** Reads `--query yellow block --object-radius-m 0.03`. The values stay text, which the server reads as their types. */
export function toolArguments(words: readonly string[]): Record<string, string> {
  const values = new Map<string, string[]>();
  let current: string[] | undefined;
  for (const word of words) {
    const [, flag, attached] = /^--([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
    if (flag) {
      const name = flag.replaceAll("-", "_");
      if (values.has(name)) throw new UsageError(`--${flag} is given twice.`);
      current = attached === undefined ? [] : [attached];
      values.set(name, current);
    } else if (current) current.push(word);
    else throw new UsageError(`"${word}" needs a flag before it, as in: call-tool GetBbox --query yellow block`);
  }
  for (const [name, value] of values) {
    if (value.length === 0) throw new UsageError(`--${name.replaceAll("_", "-")} needs a value.`);
  }
  return Object.fromEntries([...values].map(([name, value]) => [name, value.join(" ")]));
}
