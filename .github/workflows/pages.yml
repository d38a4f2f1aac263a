# Tests and publishes the site. In the repository's settings, set the source of Pages to GitHub Actions.
name: Pages
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
  pages: write
  id-token: write
concurrency:
  group: pages
jobs:
  publish:
    runs-on: ubuntu-latest
    # Debian has the browsers that the tests drive. ./dev gets GCC 16, CMake 4.4 and Node.js 26
    # through micromamba.
    container: debian:12
    timeout-minutes: 90
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: ./dev test
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/web/site
      - id: deploy
        uses: actions/deploy-pages@v5
