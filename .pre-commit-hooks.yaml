- id: symsml
  name: symsml
  description: Proofread the mathematics in Markdown, LaTeX and notebooks
  entry: symsml check
  language: python
  files: (?i)\.(md|markdown|mdx|qmd|rmd|myst|tex|ltx|latex|ipynb)$
  # One run sees a LaTeX root together with its chapters, and uses every core itself.
  require_serial: true
