// node setup/run.mjs ARGS… does all set-up, then runs `node ARGS…` on the native engine's Node.
import { stdioFor } from "./descriptors.mjs";
import { bestNode, prepare } from "./prepare.mjs";
import { attend, exitOnSetupError } from "./programs.mjs";

const args = process.argv.slice(2);
await prepare()
  .then(() => attend(bestNode(), args, { stdio: stdioFor(args) }))
  .then(({ code }) => (process.exitCode = code), exitOnSetupError);
