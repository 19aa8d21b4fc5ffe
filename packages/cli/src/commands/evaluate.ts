import type { Command } from "commander";

interface Flags {
  config?: string;
  robotInfo?: string;
  mode?: string;
  model?: string;
  baseUrl?: string;
  absent?: string;
  json?: boolean;
}

async function run(folders: string[], flags: Flags): Promise<void> {
  const [{ createLogger, loadSettings }, { evaluate, formatEvaluation }] = await Promise.all([
    import("@robot-control/config"),
    import("@robot-control/vision"),
  ]);
  const { settings, warnings } = loadSettings({
    configFile: flags.config,
    robotInfoFile: flags.robotInfo,
    flags: [
      { name: "vision.mode", value: flags.mode, source: "--mode" },
      { name: "vision.model", value: flags.model, source: "--model" },
      { name: "vision.base_url", value: flags.baseUrl, source: "--base-url" },
    ],
  });
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  const evaluation = await evaluate({
    settings,
    // A line for each call would bury the report.
    log: createLogger({ ...settings, log: { ...settings.log, level: "warn" } }),
    folders,
    absentFile: flags.absent,
    onTrial: ({ outcome, frame, phrase, present }) =>
      console.error(`${outcome.padEnd(9)} ${frame}: ${phrase}${present ? "" : " (absent)"}`),
  });
  console.log(flags.json ? JSON.stringify(evaluation, null, 2) : formatEvaluation(evaluation));
}

export function addEvaluate(program: Command): void {
  program
    .command("evaluate")
    .description("measure vision's accuracy and speed on labelled frames")
    .argument("<folders...>", "frame folders, folders of them, or folders of photos with a labels.json")
    .option("--mode <mode>", "Local, Hybrid or OnlyOnline")
    .option("--model <name>", "the hosted model")
    .option("--base-url <url>", "its endpoint; the key comes from the settings, or ROBOT_CONTROL_VISION_API_KEY")
    .option("--config <file>", "a YAML settings file")
    .option("--robot-info <file>", "the vendor's robot_info.json, for the vision endpoint")
    .option("--absent <file>", "more phrases, for things that are not there: JSON, by frame name")
    .option("--json", "print every trial, as one object")
    .action(run);
}
