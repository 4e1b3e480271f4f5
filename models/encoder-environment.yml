# What the recipes that use a sentence encoder need. models/build sets this up.
name: webkind-encoders
channels:
  - conda-forge
  - nodefaults
dependencies:
  - anyascii=0.3.3
  - pip
  - pyicu=2.16.2
  - python=3.11
  - pytorch=2.8.0=cpu_mkl*
  - transformers=5.17.0
  - wordfreq=3.1.1
  - pip:
      - pythainlp==5.4.1
