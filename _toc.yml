format: jb-book
root: book/introduction
parts:
  - caption: Before you start
    chapters:
      - file: book/background
  - caption: "Part I: Sound and sight"
    chapters:
      - file: notebooks/training
      - file: notebooks/search_semantics
      - file: notebooks/selectivity
      - file: notebooks/temporal_dynamics
  - caption: "Part II: Strings of phonemes"
    chapters:
      - file: notebooks/unigram_bigram
      - file: notebooks/prior_vocabulary
      - file: notebooks/beyond_bigrams
      - file: notebooks/incremental_learners
  - caption: "Part III: Both together"
    chapters:
      - file: notebooks/sound_to_words
  - caption: Reference
    chapters:
      - file: book/scorecard
      - file: book/errata
      - file: book/glossary
      - file: book/references
      - file: book/instructors
  - caption: Manual
    chapters:
      - file: book/manual/commands
      - file: book/manual/data
      - file: book/manual/training
      - file: book/manual/analysing
      - file: book/manual/segmenting
      - file: book/manual/best
      - file: book/manual/joining
      - file: book/manual/api
      - file: book/manual/architecture
      - file: book/manual/benchmarks
