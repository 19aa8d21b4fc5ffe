import { settingKeys } from "../keys.ts";
import { sections } from "../settings.ts";
import { SettingsError } from "../settings-error.ts";
import { nearestName } from "../suggest.ts";
import type { Entry } from "./entry.ts";

export type Environment = Record<string, string | undefined>;

const PREFIX = "ROBOT_CONTROL_";
/** Variables that stand for a flag, and not for a setting. */
const FLAG_VARIABLES = ["URL", "TOKEN", "PRESET", "CONFIG", "ROBOT_INFO"].map((name) => PREFIX + name);

/** An empty variable counts as unset, since that is what compose makes of one that is missing. */
export const variable = (env: Environment, name: string): string | undefined => env[name]?.trim() || undefined;

/** Refuses a variable that looks like a mistyped setting. Any other that is unknown may be another program's. */
function checkNames(env: Environment, warn: (message: string) => void): void {
  const known = [...FLAG_VARIABLES, ...settingKeys.map((key) => key.variable)].map((name) => name.slice(PREFIX.length));
  const problems: string[] = [];
  for (const name of Object.keys(env).filter((name) => name.startsWith(PREFIX) && variable(env, name))) {
    const rest = name.slice(PREFIX.length);
    if (known.includes(rest)) continue;
    const nearest = nearestName(rest, known);
    const problem = `The environment variable ${name} names no setting.`;
    if (nearest) problems.push(`${problem} Did you mean ${PREFIX}${nearest}?`);
    else if (Object.hasOwn(sections, rest.split("_")[0]!.toLowerCase())) {
      problems.push(`${problem} docs/settings.md lists them all.`);
    } else warn(`${problem} It is ignored.`);
  }
  if (problems.length > 0) throw new SettingsError(...problems);
}

export function readEnvironment(env: Environment, warn: (message: string) => void): Entry[] {
  checkNames(env, warn);
  return [{ name: "mcp.token", variable: `${PREFIX}TOKEN` }, ...settingKeys]
    .map((key) => ({ name: key.name, value: variable(env, key.variable), source: key.variable }))
    .filter(({ value }) => value !== undefined);
}
