site_name: hermit-wearer
# Instant navigation needs the real address: DOCS_URL=https://… mkdocs build --strict
site_url: !ENV DOCS_URL
site_dir: dist/docs

theme:
  name: material
  font: false
  features: [navigation.instant, navigation.sections, content.code.copy]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

plugins: [search, hermit-wearer]
markdown_extensions: [pymdownx.superfences]

validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn

nav:
  - index.md
  - Use: [wearing.md, brains.md, documents.md, forms.md, datasets.md, notes.md, roster.md, payments.md, companion.md, paper-audit.md, security.md]
  - Write and publish: [publishing.md, frameworks.md, workshop.md, hermit-module.md, packing.md, evidence.md, embedding.md]
  - Automate: [batches.md, agents.md, python.md, api.md]
  - Reference: [cli.md, errors.md, models.md, formats.md, browsers.md, performance.md, runtime.md, architecture.md]
