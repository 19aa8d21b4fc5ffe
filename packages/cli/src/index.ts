export { Parts } from "./suite/parts.ts";
export { type Suite, type SuiteOptions, startSuite } from "./suite/suite.ts";
