import type { Command } from "commander";
import { type SettingsFlags, settingsFrom, withSettingsFlags } from "../options.ts";

export function addSettings(program: Command): void {
  withSettingsFlags(program.command("settings"))
    .description("check the settings, and print each with where it was set")
    .option("--json", "only the values, as one object")
    .action(async (flags: SettingsFlags & { json?: boolean }) => {
      const { listSettings } = await import("@robot-control/config");
      const listed = listSettings(await settingsFrom(flags));
      if (flags.json) {
        console.log(JSON.stringify(Object.fromEntries(listed.map(({ name, value }) => [name, value])), null, 2));
        return;
      }
      for (const { name, value, source } of listed) {
        console.log(`${name}: ${JSON.stringify(value)}${source ? `  # ${source}` : ""}`);
      }
    });
}
