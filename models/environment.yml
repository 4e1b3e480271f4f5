# What the recipes need. models/build sets this up.
name: webkind-recipes
channels:
  - conda-forge
  - nodefaults
dependencies:
  - anyascii=0.3.3
  - numpy=2.4
  - python=3.11
  - safetensors=0.8
  - wordfreq=3.1.1
