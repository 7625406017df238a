name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # The oldest Rust that Cargo.toml allows. A newer clippy brings new lints.
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/logpane
            ~/.cargo/registry
            target
          key: ${{ runner.os }}-${{ hashFiles('Cargo.lock', 'package-lock.json', 'xtask/src/tools.rs') }}
          restore-keys: ${{ runner.os }}-
      - run: cargo xtask test
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  # To publish: set the repository's Pages source to GitHub Actions, and its variable PUBLISH_PAGES to true.
  publish:
    if: vars.PUBLISH_PAGES == 'true' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
