export const SERVICE_NAMES = ["camera", "vision", "pose-resolver", "motion", "watchdog", "mcp", "sim"] as const;

export type ServiceName = (typeof SERVICE_NAMES)[number];
