import { create } from "@bufbuild/protobuf";
import { type Failure, type FailureCode, FailureSchema } from "@robot-control/contracts/common";

export const failure = (code: FailureCode, reason: string): Failure => create(FailureSchema, { code, reason });
