export { decodeCameraInfo } from "./decode/camera-info.ts";
export { decodeColor } from "./decode/color.ts";
export { decodeDepth } from "./decode/depth.ts";
export { type CameraOptions, startCamera } from "./main.ts";
