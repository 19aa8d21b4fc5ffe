import { findingHandler } from "../tools/finding.ts";

export const handle = findingHandler(false);
