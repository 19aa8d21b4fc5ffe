export { type MotionOptions, startMotion } from "./main.ts";
export { startWatchdog, type Watchdog, type WatchdogOptions } from "./watchdog.ts";
