// What ortholab needs of a machine, said before it fails in some obscure way.
import { release } from "node:os";
import { SetupError } from "./programs.mjs";

/** Some dependencies are ES modules, which only these versions can `require`. As in package.json. */
export function checkNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  throw new SetupError(
    `This is Node ${process.versions.node}, and ortholab needs 20.19, or else 22.12 or later. ` +
      "Get one from https://nodejs.org",
  );
}

/** What a user of Windows has to do for set-up and the kernel. Undefined on other systems. */
export const windowsAdvice = () =>
  process.platform === "win32"
    ? "Set-up, notebooks and the native engine do not work on Windows itself. Run " +
      "`wsl --install`, and install Node and ortholab inside WSL."
    : undefined;

export function refuseWindows() {
  const advice = windowsAdvice();
  if (advice) throw new SetupError(advice);
}

/** Why Dawn's prebuilt binary cannot load here, if it cannot. The limits are those in its headers. */
export function webGpuObstacle() {
  if (process.platform === "darwin") {
    // macOS 26 is Darwin 25.
    return parseInt(release()) < 25 ? "WebGPU needs macOS 26 or later." : undefined;
  }
  if (process.platform !== "linux") return undefined;
  const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (
    process.report.getReport()
  );
  const glibc = report.header.glibcVersionRuntime;
  if (glibc && glibc.localeCompare("2.34", "en", { numeric: true }) >= 0) return undefined;
  return (
    "WebGPU needs glibc 2.34 or later, as in Debian 12, Ubuntu 22.04 and RHEL 9. " +
    `This system has ${glibc ?? "another C library"}.`
  );
}
