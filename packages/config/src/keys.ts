import { z } from "zod";
import { type Settings, sections } from "./settings.ts";

/** What the loader and the settings page know about one setting. */
export interface SettingKey {
  section: string;
  key: string;
  /** Such as `motion.speed_m_s`. */
  name: string;
  variable: string;
  schema: z.ZodType;
  shape: z.core.JSONSchema.JSONSchema;
}

export const settingKeys: SettingKey[] = Object.entries(sections).flatMap(([section, { shape }]) =>
  Object.entries<z.ZodType>(shape).map(([key, schema]) => ({
    section,
    key,
    name: `${section}.${key}`,
    variable: `ROBOT_CONTROL_${section}_${key}`.toUpperCase(),
    schema,
    shape: z.toJSONSchema(schema, { io: "input" }),
  })),
);

export function settingValue(settings: Settings, { section, key }: SettingKey): unknown {
  const bySection: Record<string, Record<string, unknown>> = settings;
  return bySection[section]?.[key];
}
