format: jb-book
root: book/chapters/welcome
parts:
  - caption: The task
    numbered: 1
    chapters:
      - file: book/chapters/task
      - file: book/chapters/baselines-and-scoring
      - file: book/chapters/graded-scoring
  - caption: Counting words
    numbered: 1
    chapters:
      - file: book/chapters/second-order
      - file: book/chapters/bisection
      - file: book/chapters/duluth
      - file: book/chapters/sanity
  - caption: Asking a language model
    numbered: 1
    chapters:
      - file: book/chapters/substitutes
      - file: book/chapters/avg
      - file: book/chapters/bcomb-lms
      - file: book/chapters/bcomb-3
      - file: book/chapters/fusion-results
      - file: book/chapters/elmo
      - file: book/chapters/lexical-substitution
      - file: book/chapters/russian
      - file: book/chapters/hyperparameters
  - caption: Today's method
    numbered: 1
    chapters:
      - file: book/chapters/auto
      - file: book/chapters/learning
      - file: book/chapters/how-many-senses
      - file: book/chapters/comparison
      - file: book/chapters/your-data
  - caption: Whole corpora
    numbered: 1
    chapters:
      - file: book/chapters/surveying
      - file: book/chapters/change
  - caption: Appendices
    chapters:
      - file: book/survey
      - file: book/chapters/departures
      - file: book/teaching
      - file: book/notation
      - file: book/glossary
      - file: book/bibliography
  - caption: Manual
    chapters:
      - file: book/manual/install
      - file: book/manual/inputs
      - file: book/manual/outputs
      - file: book/manual/corpora
      - file: book/manual/command-line
      - file: book/manual/methods
      - file: book/manual/training
      - file: book/manual/scores
      - file: book/manual/datasets
      - file: book/manual/api
      - file: book/manual/cluster
      - file: book/manual/speed
      - file: book/manual/extending
