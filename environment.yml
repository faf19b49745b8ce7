# The private environment that `npm run setup` makes. See environment.md.
# libtensorflow is pinned by platform in setup/engine.mjs, and solved apart from these.
name: ortholab
channels:
  - conda-forge
dependencies:
  - nodejs=22
  - jupyterlab=4
  - plotly=7 # for its JupyterLab extension, which makes figures interactive offline
