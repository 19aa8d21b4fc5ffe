import { didYouMean, type Settings, SettingsError } from "@robot-control/config";
import { type ToolName, toolNames } from "@robot-control/tools";

/** A mistyped name is refused, since the tool that it was meant to turn off would stay on. */
export function offeredTools({ mcp, tts }: Settings): ToolName[] {
  const disabled: ToolName[] = mcp.disabled_tools.map((typed) => {
    const name = toolNames.find((known) => known.toLowerCase() === typed.toLowerCase());
    if (!name)
      throw new SettingsError(`mcp.disabled_tools: there is no tool "${typed}".${didYouMean(typed, toolNames)}`);
    if (name === "Stop") throw new SettingsError("mcp.disabled_tools: Stop cannot be turned off.");
    return name;
  });
  return toolNames.filter((name) => !disabled.includes(name) && (name !== "TTS" || tts.enabled));
}
