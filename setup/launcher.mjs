// A process that is inside a native call, or waiting on a named pipe, cannot end itself at Ctrl-C.
// So the command runs in a second process, which the first ends if it has to.
import { stdioFor } from "./descriptors.mjs";
import { attend } from "./programs.mjs";

const INTERRUPTED = 130;
/** The time that a command has after Ctrl-C to stop, or to begin saving. */
const GRACE_MS = 2000;
/** One Ctrl-C arrives several times, from the terminal and from npm. */
const SAME_PRESS_MS = 1000;
const STILL_BUSY = "SIGUSR2";

/**
 * Runs the command line `args` under `node`, and gives its exit code.
 * @param {string} node
 * @param {string[]} args
 */
export async function launch(node, args) {
  const giveUp = new AbortController();
  /** @type {NodeJS.Timeout | undefined} */
  let deadline;
  let firstPress = Infinity;
  process.on("SIGINT", () => {
    if (performance.now() - firstPress > SAME_PRESS_MS) giveUp.abort();
    firstPress = Math.min(firstPress, performance.now());
    deadline ??= setTimeout(() => giveUp.abort(), GRACE_MS).unref();
  });
  process.on(STILL_BUSY, () => deadline?.refresh());

  const env = { ...process.env, ORTHOLAB_LAUNCHER: String(process.pid) };
  const { code } = await attend(node, args, { env, stdio: stdioFor(args), killOn: giveUp.signal });
  if (!giveUp.signal.aborted) return code;
  console.error("Stopped in the middle of a step.");
  return INTERRUPTED;
}

/**
 * The command's side: it ends with the launcher, and after Ctrl-C asks it for the time that a file
 * needs to be saved, or a program of its own, such as JupyterLab, to shut down.
 * @param {number} launcher
 * @param {() => boolean} isSaving
 */
export function followLauncher(launcher, isSaving) {
  let isStopping = false;
  process.on("SIGINT", () => (isStopping = true));
  const isBusy = () => isSaving() || process.getActiveResourcesInfo().includes("ProcessWrap");
  setInterval(() => {
    // SIGKILL cannot be passed on, so watch for the launcher's end.
    if (process.ppid !== launcher) process.kill(process.pid, "SIGTERM");
    else if (isStopping && isBusy()) process.kill(launcher, STILL_BUSY);
  }, 100).unref();
}
