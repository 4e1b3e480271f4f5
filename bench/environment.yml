# The peers that webkind is measured against, and the plots. bench/run sets this up.
name: webkind-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - fasttext=0.9.2
  - matplotlib-base=3.11.2
  - python=3.11
  - scikit-learn=1.9.1
  - scrapy
  - time=1.10
