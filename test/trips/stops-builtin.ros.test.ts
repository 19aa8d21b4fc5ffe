import { describeStops } from "./stops.ts";

describeStops("builtin");
