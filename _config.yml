title: Cross-Validation, Measured
author: the book's contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", build, tests]

# Outputs are committed, and nbval keeps them true.
execute:
  execute_notebooks: "off"

# tools/book_site.py fills these in from BOOK_REPO_URL.
repository:
  url: ""
  branch: main
launch_buttons:
  notebook_interface: jupyterlab

parse:
  myst_enable_extensions: [deflist, dollarmath]

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
  local_extensions:
    book_site: tools
    challenge_files: tools
    glossary_search: tools
    not_found: tools
    unsearched: tools
  config:
    autodoc_typehints: none
    autodoc_member_order: bysource
    default_role: code
    html_context: {default_mode: auto}  # light or dark, as the reader's system is
    html_favicon: book/_static/favicon.svg
    html_static_path:
      - book/_static
      - cvhelpers/lessons/_challenge/challenge.js
      - cvhelpers/lessons/_exercise/answer_box.js
    html_css_files: [book.css, cells.css, lessons.css]
    html_js_files: [answer_box.js, drawer.js, enlarge.js, explorer.js, overflow.js, search.js]
    html_theme_options:
      navbar_persistent: []  # else the phone menu is dead and search shows twice
    myst_heading_anchors: 3
    myst_heading_slug_func: book_site.anchor_of
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
