export { fetchDetector } from "./detector/detector.ts";
export { isDetrCached } from "./detector/weights.ts";
export { type Evaluation, evaluate, type Trial } from "./evaluation/evaluate.ts";
export { formatEvaluation } from "./evaluation/report.ts";
export { testModel } from "./hosted/test-model.ts";
export { type RunningVision, startVision, type VisionOptions } from "./service.ts";
