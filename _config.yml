title: Word Sense Induction
author: the wsi-book contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, build, dist, data, notebooks, tests, wsi_lib]
bibtex_bibfiles: [book/references.bib]

# Papermill executes the chapters (wsi book); Jupyter Book only renders them.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

launch_buttons:
  notebook_interface: ""
  binderhub_url: ""
  colab_url: ""

html:
  home_page_in_navbar: true
  extra_footer: "<p>The text and the sample data are model-written.</p>"

sphinx:
  recursive_update: true
  config:
    # In full, to leave out the default sphinx_thebe: it puts a script error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinx-mathjax-offline
      - sphinxcontrib.bibtex
      - wsi_lib.book.links
    autodoc_member_order: bysource
    autodoc_mock_imports: [peft, safetensors, torch, transformers]
    autodoc_preserve_defaults: true  # a default's value may be a path on this machine
    autodoc_typehints: none
    bibtex_reference_style: author_year
    default_role: code
    # The other style puts a link in a solution's title, and a click on it opens nothing.
    exercise_style: solution_follow_exercise
    html_context: {default_mode: auto}
    html_show_search_summary: false  # a browser refuses to fetch the excerpts from disk
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [search.js, tables.js]
    html_theme_options: {use_fullscreen_button: false, navbar_persistent: []}
    myst_heading_anchors: 3
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
