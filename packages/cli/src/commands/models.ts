import type { Settings } from "@robot-control/config";
import type { Command } from "commander";
import { UsageError } from "../usage-error.ts";

interface Flags {
  config?: string;
  json?: boolean;
}

type Vision = typeof import("@robot-control/vision");

async function load(flags: Flags): Promise<{ vision: Vision; settings: Settings; chosen: string }> {
  const [{ loadSettings }, vision] = await Promise.all([
    import("@robot-control/config"),
    import("@robot-control/vision"),
  ]);
  const { settings } = loadSettings({ configFile: flags.config });
  return { vision, settings, chosen: vision.detectorName(settings.vision) };
}

function checkName({ DETECTORS }: Vision, name: string): void {
  if (DETECTORS.has(name)) return;
  const fault = name ? `${name} is no detector with files of its own` : "The settings use no detector";
  throw new UsageError(`${fault}. Name one of ${[...DETECTORS.keys()].join(", ")}.`);
}

async function list(flags: Flags): Promise<void> {
  const { vision, chosen } = await load(flags);
  const [detectors, folder] = [await vision.listDetectors(), vision.modelsFolder()];
  if (flags.json) return console.log(JSON.stringify({ folder, chosen, detectors }, null, 2));
  const row = (mark: string, name: string, state: string, download: string, disk: string, finds: string): void =>
    console.log(`${mark} ${name.padEnd(25)}${state.padEnd(15)}${download.padStart(9)}${disk.padStart(9)}  ${finds}`);
  row(" ", "Detector", "State", "Download", "Kept", "Finds");
  for (const { name, state, download_mb, disk_mb, finds } of detectors) {
    row(name === chosen ? "*" : " ", name, state, `${download_mb} MB`, `${disk_mb} MB`, finds);
  }
  console.log(`\nThe settings choose ${chosen || "none"} (vision.detector). Models are kept in ${folder}.`);
}

async function download(given: string | undefined, flags: Flags): Promise<void> {
  const { vision, settings, chosen } = await load(flags);
  const name = given || chosen;
  checkName(vision, name);
  const own = { ...settings.vision, mode: "Local" as const, detector: name, yolo_model_path: undefined };
  await vision.fetchDetector({ ...settings, vision: own });
  console.log(`${name} is ready.${name === chosen ? "" : " To use it, set vision.detector to its name."}`);
}

async function remove(name: string, flags: Flags): Promise<void> {
  const { vision, chosen } = await load(flags);
  checkName(vision, name);
  console.log(`Freed ${await vision.removeDetector(name, chosen)} MB.`);
  if (name === chosen) console.log("The settings choose it, so the next start downloads it again.");
  else if (vision.isDownloaded(name)) console.log(`Its files stay, as the chosen ${chosen} needs them too.`);
}

export function addModels(program: Command): void {
  const models = program.command("models").description("list, download and remove vision's detectors");
  const add = (usage: string, description: string, isDefault = false): Command =>
    models.command(usage, { isDefault }).description(description).option("--config <file>", "a YAML settings file");
  add("list", "show each detector, its size, and whether it is on disk", true)
    .option("--json", "print them as one object")
    .action(list);
  add("download [detector]", "get a detector now; by default, the one that the settings choose").action(download);
  add("remove <detector>", "delete a detector's files").action(remove);
}
