// node setup/run.mjs ARGS… does all set-up, then runs `node ARGS…` on the native engine's Node.
import { bestNode, prepare } from "./prepare.mjs";
import { attend, exitOnSetupError } from "./programs.mjs";

await prepare().catch(exitOnSetupError);
process.exitCode = (await attend(bestNode(), process.argv.slice(2))).code;
