export { createLogger, type Logger, silentLogger } from "./logger.ts";
export { secretHider } from "./secrets.ts";
export { type PartialSettings, type Settings, settingsWith } from "./settings.ts";
