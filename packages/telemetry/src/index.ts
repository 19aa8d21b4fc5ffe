export { type Activity, begin, currentRequest, logFields, type Origin, originOf, type Request } from "./request.ts";
export { type ProcessName, startTelemetry, type TelemetrySettings } from "./start.ts";
