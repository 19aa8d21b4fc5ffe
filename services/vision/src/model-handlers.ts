import { type ModelStore, NotSavedError, type Settings, SettingsError, type TypedModel } from "@robot-control/config";
import type { ModelChoice, VisionService } from "@robot-control/contracts/vision";
import { type Handlers, RpcError, Status } from "@robot-control/rpc";
import { connectChat } from "./hosted/chat.ts";
import { testModel } from "./hosted/test-model.ts";

const typedOf = ({ mode, baseUrl, model, apiKey }: Partial<ModelChoice> = {}): TypedModel => ({
  mode,
  base_url: baseUrl,
  model,
  api_key: apiKey,
});

/** Throws a `SettingsError` if no request could be made of these settings. It sends none. */
function checked(settings: Settings): Settings {
  if (settings.vision.mode !== "Local") connectChat(settings);
  return settings;
}

/** Lets an operator see, try and change the hosted model. */
export function modelHandlers(
  store: ModelStore | undefined,
  present: () => Settings,
  reconfigure: (settings: Settings) => Promise<void>,
): Pick<Handlers<typeof VisionService>, "getModel" | "setModel" | "testModel"> {
  function ask<Answer>(question: (store: ModelStore) => Answer): Answer {
    if (!store) throw new RpcError(Status.UNIMPLEMENTED, "This vision service offers no choice of model.");
    try {
      return question(store);
    } catch (error) {
      if (error instanceof NotSavedError) throw new RpcError(Status.FAILED_PRECONDITION, error.message);
      throw error instanceof SettingsError ? new RpcError(Status.INVALID_ARGUMENT, error.message) : error;
    }
  }
  return {
    getModel() {
      const { mode, address, model, hasKey, lockedBy } = ask((store) => store.show(present()));
      return { choice: { mode, baseUrl: address, model }, hasKey, lockedBy };
    },
    async setModel({ choice }) {
      await reconfigure(ask((store) => store.save(present(), typedOf(choice), checked)));
      return {};
    },
    testModel({ choice }, call) {
      if (!choice?.baseUrl.trim() || !choice.model.trim())
        return { works: false, reason: "Give an address and a model to test." };
      const settings = ask((store) => checked(store.resolve(present(), { ...typedOf(choice), mode: "OnlyOnline" })));
      return testModel(settings, call);
    },
  };
}
