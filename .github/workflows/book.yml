name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        check: [book pdf, test, test-newest, test-site]
    runs-on: ubuntu-latest
    env:
      BOOK_REPO_URL: ${{ github.server_url }}/${{ github.repository }}
      BOOK_BASE_PATH: ${{ vars.BOOK_BASE_PATH }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: bash .ci/run ${{ matrix.check }}
      - if: matrix.check == 'book pdf'
        uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html

  deploy:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
