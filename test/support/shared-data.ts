import { fileURLToPath } from "node:url";

/** Real frames and photos with labels. They are not part of the repository. */
export const SHARED_DATA = fileURLToPath(new URL("../../../shared/data", import.meta.url));
