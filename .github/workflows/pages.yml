# Publishes the site. In the repository's settings, set the source of Pages to GitHub Actions.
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
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y ninja-build ccache libsdl2-dev libgl-dev
      - run: ./dev build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/web/site
      - id: deploy
        uses: actions/deploy-pages@v4
