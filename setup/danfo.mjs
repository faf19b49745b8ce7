import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ensure } from "./folders.mjs";
import { installApart } from "./npm.mjs";
import { homePath, isCheckout, packageRoot } from "./paths.mjs";

/**
 * danfojs-node, for the notebooks of an installed copy. It cannot be a plain dependency: without
 * our overrides, which npm applies only in a checkout, its old tfjs-node can fail the install.
 */
export async function ensureDanfo() {
  if (isCheckout) return;
  const { devDependencies, overrides } = JSON.parse(
    readFileSync(join(packageRoot, "package.json"), "utf8"),
  );
  const manifest = { dependencies: { "danfojs-node": devDependencies["danfojs-node"] }, overrides };
  const path = homePath("danfo");
  await ensure({ path, recipe: [manifest] }, () => {
    console.error(`Installing danfojs-node into ${path}`);
    return installApart(path, manifest);
  });
}
