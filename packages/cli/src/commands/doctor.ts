import { existsSync } from "node:fs";
import type { Command } from "commander";
import { type Finding, formatFinding } from "../doctor/finding.ts";
import { type SettingsFlags, settingsFrom, withSettingsFlags } from "../options.ts";
import { EXIT_FAILED, UsageError } from "../usage-error.ts";

type Flags = SettingsFlags & { write?: string; json?: boolean };

function summary(findings: readonly Finding[], { write, preset }: Flags): string {
  const failures = findings.filter(({ level }) => level === "fail");
  const curable = failures.filter(({ settings }) => settings).length;
  const verdict =
    failures.length === 0 ? "Nothing stands in the way." : `Failed: ${failures.length} of ${findings.length} checks.`;
  if (!write)
    return curable > 0
      ? `${verdict} Settings cure ${curable}. To write them: robot_control doctor --write robot.yaml`
      : verdict;
  return `${verdict} Wrote ${write}, which cures ${curable}. To use it: robot_control up ${preset ? `--preset ${preset} ` : ""}--config ${write}`;
}

async function run(flags: Flags): Promise<void> {
  if (flags.write && existsSync(flags.write)) {
    throw new UsageError(
      `${flags.write} exists, and is never overwritten. Name a new file, and give this one as --config.`,
    );
  }
  const [{ settings }, { checkRobot }, { checkPorts, checkVendor }, { checkModel }, { writeSettings }] =
    await Promise.all([
      settingsFrom(flags),
      import("../doctor/check-robot.ts"),
      import("../doctor/check-machine.ts"),
      import("../doctor/check-model.ts"),
      import("../doctor/write-settings.ts"),
    ]);
  const findings: Finding[] = [];
  const report = (finding: Finding): void => {
    findings.push(finding);
    if (!flags.json) console.log(formatFinding(finding));
  };
  console.error("Listening to the robot for a few seconds. It will not move.");
  for await (const finding of checkRobot(settings, console.error)) report(finding);
  for (const check of [checkPorts, checkVendor, checkModel])
    for (const finding of await check(settings)) report(finding);
  if (flags.write)
    writeSettings(flags.write, findings, flags.config ?? (process.env.ROBOT_CONTROL_CONFIG || undefined));
  console.log(flags.json ? JSON.stringify(findings, null, 2) : `\n${summary(findings, flags)}`);
  if (findings.some(({ level }) => level === "fail")) process.exitCode = EXIT_FAILED;
}

export function addDoctor(program: Command): void {
  withSettingsFlags(program.command("doctor"))
    .description("check the robot's set-up, and give the cure for each fault; it never moves the robot")
    .option("--write <file>", "write a new settings file from what was found")
    .option("--json", "print the findings as JSON")
    .action(run);
}
