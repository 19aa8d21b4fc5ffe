import { describeStops } from "./stops.ts";

describeStops("nav2");
