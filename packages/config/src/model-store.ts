import type { Settings } from "./settings.ts";
import { SettingsError } from "./settings-error.ts";
import { checkedModel, type ModelSettings, modelVariables, saveModel } from "./sources/saved-model.ts";

/** A model as an operator typed it. Without a key, the present one stays if the address does. */
export type TypedModel = Partial<Record<keyof ModelSettings, string | undefined>>;

/** The choice was sound, but could not be written. */
export class NotSavedError extends Error {}

/** Without a user name, password or query, any of which may be a key. */
function shownAddress(address: string | undefined): string {
  const url = URL.parse(address ?? "");
  return url ? (url.origin + url.pathname).replace(/\/+$/, "") : "";
}

/** The operator's choice of vision model: what may be shown of it, what may replace it, and where it is kept. */
export class ModelStore {
  constructor(private readonly stateDir: string) {}

  /** Never the key. `lockedBy` names the variables that win over any saved choice. */
  show({ vision: { mode, base_url, model, api_key } }: Settings) {
    return { mode, address: shownAddress(base_url), model, hasKey: Boolean(api_key), lockedBy: modelVariables() };
  }

  /** The settings under this choice. The present key belongs to the present address, and goes to no other. */
  resolve(present: Settings, typed: TypedModel): Settings {
    const { base_url, api_key } = present.vision;
    const isSameAddress = typed.base_url?.trim().replace(/\/+$/, "") === shownAddress(base_url);
    const model = checkedModel(isSameAddress ? { ...typed, base_url, api_key: typed.api_key ?? api_key } : typed);
    return { ...present, vision: { ...present.vision, ...model } };
  }

  /** Resolves a choice and saves it, unless it is locked or `check` throws. */
  save(present: Settings, typed: TypedModel, check: (next: Settings) => void): Settings {
    const [variable] = modelVariables();
    if (variable) throw new SettingsError(`${variable} is set, and wins. Unset it, and restart.`);
    const next = this.resolve(present, typed);
    check(next);
    const { mode, base_url, model, api_key } = next.vision;
    try {
      saveModel(this.stateDir, { mode, base_url, model, api_key });
    } catch (error) {
      throw new NotSavedError(`Nothing was saved. Check state.dir: ${(error as Error).message}`);
    }
    return next;
  }
}
