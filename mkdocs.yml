site_name: imbbench
site_description: A leak-free benchmark for imbalanced classification
use_directory_urls: false  # so that site/index.html opens from the disk
exclude_docs: |
  *.py
  __pycache__/
validation: {anchors: warn, omitted_files: warn, unrecognized_links: warn}
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - mkdocs-click
  - attr_list
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options: {warnings: false}
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            heading_level: 3
            members_order: source
nav:
  - index.md
  - Guides:
      - guides/my-data.md
      - guides/later-data.md
      - guides/my-method.md
      - guides/auditing-a-paper.md
  - Reference:
      - commands.md
      - python.md
      - config.md
      - data.md
      - results.md
      - figures.md
  - Explanation:
      - protocols.md
      - statistics.md
      - audit.md
      - methods.md
  - Findings:
      - papers/ecfcm.md
      - papers/deflection-forest.md
      - papers/enwsvm.md
      - papers/akmeans.md
      - papers/dpcr-elm.md
      - leaderboard.md
  - development.md
