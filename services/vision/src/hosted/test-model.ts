import type { Settings } from "@robot-control/config";
import type { CallContext } from "@robot-control/rpc";
import { connectChat } from "./chat.ts";
import { type ConventionName, profileOf } from "./conventions.ts";
import { watchingForDrops } from "./image-check.ts";
import { asFailure } from "./model-error.ts";
import { probe } from "./probe.ts";

export interface ModelVerdict {
  works: boolean;
  reason: string;
  /** The one that the model was seen to use. */
  convention?: ConventionName;
}

/** The probe cannot tell these two apart, and they differ by a thousandth. */
const family = (name: ConventionName): ConventionName => (name === "xy_999" ? "xy_1000" : name);

/** Probes the hosted model of these settings, and checks that vision would read its answers rightly. */
export async function testModel(settings: Settings, call: CallContext): Promise<ModelVerdict> {
  const { convention: setting, model = "" } = settings.vision;
  const startMs = performance.now();
  const seen = await probe(watchingForDrops(connectChat(settings)), call).catch(asFailure);
  if (typeof seen !== "string") return { works: false, reason: seen.failure.reason };
  const assumed = setting === "auto" ? profileOf(model) : setting;
  if (assumed && assumed !== "grid" && family(assumed) !== family(seen)) {
    const reason = `The model answered the test picture as ${seen}, but would be read as ${assumed}, which shifts every box. Set vision.convention to ${seen}.`;
    return { works: false, reason, convention: seen };
  }
  const how = seen === "grid" ? "gives no exact coordinates, so it gets a labelled grid" : `gives its boxes as ${seen}`;
  const seconds = ((performance.now() - startMs) / 1000).toFixed(1);
  return {
    works: true,
    reason: `The model sees the picture, and ${how}. The test took ${seconds} s.`,
    convention: seen,
  };
}
