export { listSettings } from "./list-settings.ts";
export { type LoadedSettings, type LoadOptions, loadSettings } from "./load.ts";
export { createLogger, type Logger, silentLogger } from "./logger.ts";
export { HOW_TO_MAKE_A_TOKEN, isLoopback, withoutBrackets } from "./loopback.ts";
export { secretHider } from "./secrets.ts";
export { type PartialSettings, type Settings, settingsWith } from "./settings.ts";
export { SettingsError } from "./settings-error.ts";
export { checkedModel, type ModelSettings, modelVariables, saveModel } from "./sources/saved-model.ts";
export { didYouMean } from "./suggest.ts";
