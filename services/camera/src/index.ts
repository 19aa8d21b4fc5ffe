export { type CameraOptions, startCamera } from "./main.ts";
