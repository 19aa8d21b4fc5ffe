import { settingKeys, settingValue } from "./keys.ts";
import type { Settings } from "./settings.ts";

/** Keys such as "none" or "EMPTY" only fill a slot for a local server, and hiding them would garble ordinary words. */
const SHORTEST_SECRET = 8;

/** Makes a function that hides every secret setting's value in a text, also as JSON writes it. */
export function secretHider(settings: Settings): (text: string) => string {
  const secrets = settingKeys
    .filter(({ shape }) => shape.secret)
    .map((key) => settingValue(settings, key))
    .filter((value): value is string => typeof value === "string" && value.length >= SHORTEST_SECRET)
    .flatMap((value) => [JSON.stringify(value).slice(1, -1), value]);
  return (text) => secrets.reduce((hidden, secret) => hidden.replaceAll(secret, "[redacted]"), text);
}

/** The refusal, over HTTP and gRPC alike. */
export const OPERATOR_ONLY =
  "Only the operator may do this. It needs the token that the robot has in mcp.operator_token.";
