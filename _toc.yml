format: jb-book
root: book/introduction
parts:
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
  - caption: Sources
    chapters:
      - file: book/errata
      - file: book/references
  - caption: Manual
    chapters:
      - file: book/manual/commands
      - file: book/manual/data
      - file: book/manual/training
      - file: book/manual/analysing
      - file: book/manual/segmenting
      - file: book/manual/best
      - file: book/manual/architecture
      - file: book/manual/benchmarks
