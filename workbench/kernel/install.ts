import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../lib/core/errors";
import { packageRoot } from "../../lib/core/paths";

/** The folder of tslab, which is installed now if set-up has not done that. */
export async function ensureTslab(): Promise<string> {
  const setup = await import(pathToFileURL(join(packageRoot, "setup", "tslab.mjs")).href);
  return setup.ensureTslab().catch((cause: Error) => {
    throw new InputError(`The kernel cannot start. ${cause.message}`, { cause });
  });
}
