site_name: vcdim
site_dir: build/site
use_directory_urls: false  # so that the site opens from a folder, without a server
theme:
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 2 }
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_root_heading: true
            show_source: false
            show_bases: false
            show_signature: false
            show_labels: false
            show_attribute_values: false
            inherited_members: true
            members_order: source
            docstring_section_style: list
            filters:  # what every result has is shown once, under Result
              - "!^_"
              - "!^(class_name|class_kind|kind|method|assumptions|stats|notes|read|stopped|to_dict|to_json)$"
nav:
  - index.md
  - glossary.md
  - Tutorials:
      - Students: tutorials/student.md
      - Researchers: tutorials/researcher.md
      - Practitioners: tutorials/practitioner.md
  - How-to guides:
      [explore.md, assess.md, certify.md, thresholds.md, dependence.md, short-models.md, your-model.md, count.md, members.md, formulas.md, continuous.md,
       census.md, symmetry.md, long-searches.md]
  - Reference:
      [commands.md, api/functions.md, api/results.md, api/estimators.md, api/de-mello.md, classes.md,
       measures.md, bounds.md, files.md, tables.md, ising.md, hadamard.md, de-mello.md, formats.md,
       benchmarks.md, licences.md]
  - Proofs:
      [textbook-classes.md, model-bounds.md, formula-bounds.md, ising-limit.md, guarantee-proofs.md, pruning.md,
       count-method.md, order-types.md, encodings.md]
  - Contributing: [architecture.md, development.md]
