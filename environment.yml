# From the checkout: conda env create -f environment.yml && conda activate minelab && minelab lab
name: minelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - cloudpickle>=3
  - distributed>=2024.8
  - ipywidgets>=8
  - jupyterlab>=4
  - locket>=1
  - matplotlib-base>=3.8
  - numba>=0.60
  - numpy>=1.26
  - pandas>=2.1
  - pillow>=10.1
  - psutil>=5.9
  - pyarrow>=15
  - scipy>=1.11
  - tqdm>=4.66
  - typer>=0.12
  - pip
  - pip:
      - python-sat>=1.8.dev17 # imports as pysat; the package named pysat is another project
      - anywidget>=0.9.13
      - ms-toollib>=1.5.20
      - playwright>=1.49
      - --editable .[dev]
