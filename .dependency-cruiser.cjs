// A folder imports only from itself and the folders before it, so lib/ knows nothing of the others.
const within = (home, folders) => folders.split(" ").map((folder) => `${home}/${folder}/`);
const layers = [
  ...within("lib", "core engine io spelling letters/bert letters/similarity letters"),
  ...within("lib", "words/mapping words/paper words/shortlist words experiments plots"),
  "lib/",
  ...within("extras", "text readers respelling decipherment names lexicons"),
  ...within("extras", "parallel glossaries experiments"),
  "extras/",
  ...within("workbench", "kernel runner report cli"),
  "workbench/",
];

/** A folder's own files, without those of the layers inside it. */
function filesOf(layer) {
  const inner = layers.filter((other) => other !== layer && other.startsWith(layer));
  return `^${inner.map((other) => `(?!${other})`).join("")}${layer}`;
}

/** @type {import("dependency-cruiser").IConfiguration} */
module.exports = {
  forbidden: [
    { name: "no-cycle", severity: "error", from: {}, to: { circular: true } },
    ...layers.map((layer, at) => ({
      name: `${layer} imports what comes after it`,
      severity: "error",
      from: { path: filesOf(layer) },
      to: { path: [...layers.slice(at + 1).map(filesOf), "^entries/", "^index\\.ts$"] },
    })),
  ],
  options: { includeOnly: "^(lib/|extras/|workbench/|entries/|index)", tsPreCompilationDeps: true },
};
