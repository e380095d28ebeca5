# micromamba create -f environment.yml (or conda env create), from the root of a clone.
name: wsi-book
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - jupyterlab
  - pip
  - pip:
      - -e .
