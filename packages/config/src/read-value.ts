import { homedir } from "node:os";
import { resolve } from "node:path";
import { parse } from "yaml";
import type { z } from "zod";
import type { SettingKey } from "./keys.ts";
import { SettingsError } from "./settings-error.ts";
import type { Entry } from "./sources/entry.ts";

type Shape = z.core.JSONSchema.JSONSchema;

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

function listFrom(text: string): unknown {
  if (!text.startsWith("[")) {
    if (/["']/.test(text)) throw new Error('expected a list, such as ["a", "b c"]');
    return text.split(/[\s,]+/).filter(Boolean);
  }
  try {
    return parse(text, { schema: "failsafe" });
  } catch {
    throw new Error('expected a list, such as ["a", "b"]');
  }
}

/** Reads text as the type that a setting has. What fits no rule is left for the schema to refuse. */
function typed(value: unknown, shape: Shape): unknown {
  if (Array.isArray(value)) {
    const items = (shape.prefixItems?.[0] ?? shape.items ?? {}) as Shape;
    return value.map((item) => typed(item, items));
  }
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (text.includes("\uFFFD")) throw new Error("expected UTF-8. Save the file in that encoding");
  if (/^[“”‘’„]/.test(text)) throw new Error("expected straight quotes, or none, in place of curly ones");
  const list = shape.anyOf?.find(({ type }) => type === "array");
  if (list && /[[,]/.test(text)) return typed(text, list);
  switch (shape.type) {
    case "number":
    case "integer":
      if (NUMBER.test(text)) return Number(text);
      throw new Error("expected a plain number, such as 0.25, with no unit or comma");
    case "boolean":
      if (/^(true|yes|on|1)$/i.test(text)) return true;
      if (/^(false|no|off|0)$/i.test(text)) return false;
      throw new Error("expected true or false");
    case "array":
      return typed(listFrom(text), shape);
    default:
      return shape.enum?.find((option) => String(option).toLowerCase() === text.toLowerCase()) ?? text;
  }
}

/** Checks one value against its setting, and gives it its type. */
export function readValue({ value, source, folder = "." }: Entry, { name, schema, shape }: SettingKey): unknown {
  try {
    const result = schema.safeParse(typed(value, shape));
    if (!result.success) throw new Error(result.error.issues[0]!.message.replace(/^[A-Z][\w ]+: /, ""));
    return shape.path ? resolve(folder, String(result.data).replace(/^~(?=\/|$)/, homedir())) : result.data;
  } catch (error) {
    // A key is easily pasted into the address's slot, or is part of the address.
    const shown = shape.secret || shape.format === "uri" ? "not valid" : JSON.stringify(value).slice(0, 80);
    throw new SettingsError(`${source}: ${name} is ${shown}: ${(error as Error).message}.`);
  }
}
