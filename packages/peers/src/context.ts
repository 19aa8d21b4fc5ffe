import type { Settings } from "@robot-control/config";
import type { Peers } from "./peers.ts";

/** All that a step of looking needs. */
export interface PeerContext {
  settings: Settings;
  peers: Peers;
}
