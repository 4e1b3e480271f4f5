# The peers that webkind is measured against, and the plots. bench/run sets this up.
name: webkind-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - fasttext=0.9.2
  - matplotlib-base=3.11.2
  - onnx=1.20.0
  - onnxruntime=1.26.0=*cpu*
  - pip
  - python=3.11
  - pytorch=2.8.0=cpu_mkl*
  - scikit-learn=1.9.1
  - scrapy=2.14.2
  - time=1.10
  - transformers=5.17.0
  - wrk
  - pip:
      - fastwarc==2.1.0
      - formasaurus==0.10.0
      - resiliparse==2.1.0
