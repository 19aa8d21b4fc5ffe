import { closest, distance } from "fastest-levenshtein";

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The known name that a mistyped one most likely stands for, if any is near. */
export function nearestName(typed: string, known: readonly string[]): string | undefined {
  const wanted = plain(typed);
  const names = known.map(plain);
  if (wanted === "" || names.length === 0) return undefined;
  const nearest = closest(wanted, names);
  if (distance(wanted, nearest) <= Math.min(3, Math.ceil(wanted.length / 3))) return known[names.indexOf(nearest)];
  // A name that lacks its unit, or its section.
  return known[names.findIndex((name) => wanted.length > 2 && (name.startsWith(wanted) || name.endsWith(wanted)))];
}

/** " Did you mean x?", or nothing. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const name = nearestName(typed, known);
  return name ? ` Did you mean ${name}?` : "";
}
