# The private environment that `npm run setup` makes. See environment.md.
name: ortholab
channels:
  - conda-forge
dependencies:
  - nodejs=22
  - libtensorflow=2.19.1
  - jupyterlab=4
  - plotly=7 # for its JupyterLab extension, which makes figures interactive offline
