import { settingKeys, settingValue } from "./keys.ts";
import type { LoadedSettings } from "./load.ts";

/** Every setting, fit to be shown: a secret only says that it is set. One that is unset is null. */
export function listSettings({
  settings,
  sources,
}: LoadedSettings): { name: string; value: unknown; source?: string }[] {
  return settingKeys.map((key) => {
    const value = settingValue(settings, key) ?? null;
    return { name: key.name, value: key.shape.secret && value ? "[redacted]" : value, source: sources[key.name] };
  });
}
