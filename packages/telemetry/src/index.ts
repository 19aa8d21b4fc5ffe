export { type Activity, begin, currentRequest, logFields, type Origin, originOf, type Request } from "./request.ts";
export { startTelemetry, type TelemetrySettings } from "./start.ts";
