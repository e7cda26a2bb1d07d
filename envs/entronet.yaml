# One environment for the whole pipeline:  conda env create -f envs/entronet.yaml
name: entronet
channels:
  - conda-forge
dependencies:
  - python >=3.11
  - matplotlib-base
  - numba >=0.62,<0.69
  - pandas
  - pyarrow
  - scipy
  - pip
  # Snakemake is not on conda-forge. pip brings it, with this checkout of entronet.
  - pip:
      - ..
