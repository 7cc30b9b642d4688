format: jb-book
root: book/index
parts:
  - caption: I. The workflow
    numbered: 1
    chapters:
      - file: book/01-hold-out
      - file: book/02-ridge-alpha
      - file: book/03-k-fold
      - file: book/04-stratified
      - file: book/05-cross-validate
      - file: book/06-choosing-models
      - file: book/07-grid-search
      - file: book/08-refit-and-test
  - caption: II. When it misleads
    numbered: 1
    chapters:
      - file: book/09-leakage
      - file: book/10-groups
      - file: book/11-time
      - file: book/12-nested
      - file: book/13-how-many-folds
      - file: book/14-how-sure
      - file: book/15-comparing-models
  - caption: III. Going further
    numbered: 1
    chapters:
      - file: book/16-metrics-and-thresholds
      - file: book/17-learning-curves
      - file: book/18-early-stopping
      - file: book/19-faster
  - caption: IV. In practice
    numbered: 1
    chapters:
      - file: book/20-find-the-bug
      - file: book/21-your-own-data
      - file: book/22-rare-classes
      - file: book/23-feature-importance
      - file: book/24-a-whole-project
      - file: book/25-the-challenge
  - caption: Reference
    chapters:
      - file: book/reference/which-split
      - file: book/statistics
      - file: book/reference/teachers
      - file: book/reference/findings
      - file: book/reference/defaults
      - file: book/reference/reading-files
      - file: book/reference/intervals
      - file: book/reference/speed
      - file: book/reference/api
      - file: book/reference/glossary
      - file: book/reference/bibliography
