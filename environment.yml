# From this folder: conda env create -f environment.yml && conda activate tensorkata && tensorkata lab
name: tensorkata
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - anywidget
  - babel
  - ipywidgets
  - jupyterlab
  - nbgrader
  - nbval
  - numpy
  - openpyxl
  - pytest
  - rich
  - typer
  - pip
  - pip:
      - fsrs
      - jupyterlab-language-pack-ja-JP
      - jupyterlab-language-pack-ru-RU
      - --editable .
