// npm's `prepare` script, which builds a git install and a tarball.
import { ensureBuild, removeOrphans } from "./checkout.mjs";
import { exitOnSetupError } from "./programs.mjs";

// `npx ortholab` in a checkout runs it too, perhaps before tsc is installed. A failure there is
// silent, and breaks npx for this folder from then on. The command builds by itself anyway.
if (process.env.npm_command !== "exec")
  await ensureBuild().then(removeOrphans).catch(exitOnSetupError);
