export { detectorName, fetchDetector } from "./detector/detector.ts";
export { isDownloaded } from "./detector/downloadable.ts";
export { listDetectors, removeDetector } from "./detector/listing.ts";
export { type Evaluation, evaluate, type Trial } from "./evaluation/evaluate.ts";
export { formatEvaluation } from "./evaluation/report.ts";
export { testModel } from "./hosted/test-model.ts";
export { type RunningVision, startVision, type VisionOptions } from "./service.ts";
export { DETECTORS, modelsFolder } from "./store/catalogue.ts";
