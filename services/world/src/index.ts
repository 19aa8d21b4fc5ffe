export { startWorld, type WorldOptions } from "./main.ts";
