import { setFlagsFromString } from "node:v8";

/**
 * For a process that handles frames. V8 sizes a small heap so tightly that a camera's stream causes two full
 * collections a second, which makes a call a fifth slower. Room to triple costs about 20 MB.
 */
export const giveHeapRoom = (): void => setFlagsFromString("--heap-growing-percent=200");
