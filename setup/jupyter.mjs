import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { mainEnvironment } from "./conda.mjs";
import { bestNode } from "./engine.mjs";
import { isReady } from "./folders.mjs";
import { homePath, packageRoot } from "./paths.mjs";
import { attend, findProgram } from "./programs.mjs";

/** The private environment's JupyterLab, or else the user's own. */
export function findJupyter() {
  return isReady(mainEnvironment())
    ? homePath("env", "bin", "jupyter-lab")
    : findProgram("jupyter-lab");
}

/**
 * @param {string} path
 * @param {object} content
 */
function writeJson(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(content, null, 2)}\n`);
}

export function writeKernelspec() {
  writeJson(homePath("jupyter", "kernels", "ortholab", "kernel.json"), {
    display_name: "TypeScript (ortholab)",
    language: "typescript",
    argv: [bestNode(), join(packageRoot, "setup", "kernel.mjs"), "{connection_file}"],
    env: { ORTHOLAB_HOME: homePath() },
  });
}

/** Keeps the private JupyterLab's settings and state in the private folder, and keeps it offline. */
function privateSettings() {
  const config = homePath("jupyter", "config");
  writeJson(join(config, "labconfig", "default_setting_overrides.json"), {
    "@jupyterlab/apputils-extension:notification": { fetchNews: "false", checkForUpdates: false },
  });
  return {
    JUPYTER_CONFIG_DIR: config,
    JUPYTER_DATA_DIR: homePath("jupyter"),
    PYTHONNOUSERSITE: "1",
    PATH: [homePath("env", "bin"), process.env.PATH].join(delimiter),
  };
}

/**
 * Serves `folder` until a signal ends it, and gives the exit code.
 * @param {string} jupyter
 * @param {string} folder
 * @param {string[]} options More of jupyter-lab's own options.
 */
export async function serveNotebooks(jupyter, folder, options) {
  const env = {
    ...process.env,
    ...(isReady(mainEnvironment()) && privateSettings()),
    JUPYTER_PATH: [homePath("jupyter"), process.env.JUPYTER_PATH].filter(Boolean).join(delimiter),
  };
  const args = [
    "--ServerApp.ip=127.0.0.1",
    `--ServerApp.root_dir=${folder}`,
    "--LabApp.extension_manager=readonly",
    "--MappingKernelManager.default_kernel_name=ortholab",
    // Its limits on output are meant for a shared server, and drop whatever exceeds them.
    "--ZMQChannelsWebsocketConnection.limit_rate=False",
    ...(process.getuid?.() === 0 ? ["--allow-root"] : []),
    ...options,
  ];
  return (await attend(jupyter, args, { env, stopWith: "SIGTERM" })).code;
}
