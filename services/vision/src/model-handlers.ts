import {
  checkedModel,
  type ModelSettings,
  modelVariables,
  type Settings,
  SettingsError,
  saveModel,
} from "@robot-control/config";
import type { ModelChoice, VisionService } from "@robot-control/contracts/vision";
import { type Handlers, RpcError, Status } from "@robot-control/rpc";
import { connectChat } from "./hosted/chat.ts";
import { testModel } from "./hosted/test-model.ts";

/** Without a user name, password or query, any of which may be a key. */
function shownAddress(address: string | undefined): string {
  const url = URL.parse(address ?? "");
  return url ? (url.origin + url.pathname).replace(/\/+$/, "") : "";
}

/** The present key belongs to the present address, and goes to no other. */
function resolve(present: Settings, choice: Partial<ModelChoice> = {}): ModelSettings {
  const isSameAddress = choice.baseUrl?.trim().replace(/\/+$/, "") === shownAddress(present.vision.base_url);
  const model = checkedModel({
    mode: choice.mode,
    model: choice.model,
    base_url: isSameAddress ? present.vision.base_url : choice.baseUrl,
    api_key: choice.apiKey ?? (isSameAddress ? present.vision.api_key : undefined),
  });
  if (model.mode !== "Local") connectChat(withModel(present, model));
  return model;
}

const withModel = (settings: Settings, model: ModelSettings): Settings => ({
  ...settings,
  vision: { ...settings.vision, ...model },
});

function orRefuse(work: () => ModelSettings): ModelSettings {
  try {
    return work();
  } catch (error) {
    throw error instanceof SettingsError ? new RpcError(Status.INVALID_ARGUMENT, error.message) : error;
  }
}

/** Lets an operator see, try and change the hosted model. */
export function modelHandlers(
  present: () => Settings,
  reconfigure: (settings: Settings) => Promise<void>,
): Pick<Handlers<typeof VisionService>, "getModel" | "setModel" | "testModel"> {
  return {
    getModel() {
      const { mode, base_url, model, api_key } = present().vision;
      return {
        choice: { mode, baseUrl: shownAddress(base_url), model },
        hasKey: Boolean(api_key),
        lockedBy: modelVariables(),
      };
    },
    setModel({ choice }) {
      const [variable] = modelVariables();
      if (variable) throw new RpcError(Status.INVALID_ARGUMENT, `${variable} is set, and wins. Unset it, and restart.`);
      const model = orRefuse(() => resolve(present(), choice));
      try {
        saveModel(present().state.dir, model);
      } catch (error) {
        throw new RpcError(
          Status.FAILED_PRECONDITION,
          `Nothing was saved. Check state.dir: ${(error as Error).message}`,
        );
      }
      return reconfigure(withModel(present(), model)).then(() => ({}));
    },
    testModel({ choice }, call) {
      if (!choice?.baseUrl.trim() || !choice.model.trim())
        return { works: false, reason: "Give an address and a model to test." };
      const model = orRefuse(() => resolve(present(), { ...choice, mode: "OnlyOnline" }));
      return testModel(withModel(present(), model), call);
    },
  };
}
