export { type MotionOptions, startMotion } from "./main.ts";
export { examineSensors, type SensorReport } from "./ros/sensor-status.ts";
export { startWatchdog, type Watchdog, type WatchdogOptions } from "./watchdog.ts";
