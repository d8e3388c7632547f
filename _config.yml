title: First Words
author: the First Words maintainers
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, benchmarks, dist, src, tests]

# For plain `jupyter-book build .`. `firstwords book` runs the chapters itself and turns this off.
execute:
  execute_notebooks: force
  run_in_temp: true
  stderr_output: remove
  timeout: -1

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

html:
  extra_footer: >-
    Drawings by <a href="https://openmoji.org">OpenMoji</a>, CC BY-SA 4.0.

sphinx:
  config:
    # jupyter-book's own, less three that are not used. sphinx_thebe raises an error in every page.
    extensions:
      [sphinx_togglebutton, sphinx_copybutton, myst_nb, jupyter_book, sphinx_comments,
       sphinx_external_toc, sphinx_book_theme]
    html_context: {default_mode: light}  # The figures are drawn on white.
    numfig: false
    nb_custom_formats:
      .py: [jupytext.reads, {fmt: "py:percent"}]
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    html_static_path: [book/static]
    html_css_files: [firstwords.css]
    mathjax_path: mathjax/tex-svg-full.js  # a copy, so that the site needs no network
    myst_heading_anchors: 3
