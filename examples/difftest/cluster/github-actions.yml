# Builds once, runs the corpus as four shards, and merges their reports.
# Copy it to .github/workflows/.
name: difftest
on: [push, pull_request]
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && grep -v '^#' scripts/packages.txt | xargs apt-get install -y
      - run: cmake -B build -G Ninja && cmake --build build
      # An artifact loses its files' modes, and an archive keeps them.
      - run: tar -czf tools.tar.gz -C build bin
      - uses: actions/upload-artifact@v4
        with: {name: tools, path: tools.tar.gz}

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && grep -v '^#' scripts/packages.txt | xargs apt-get install -y
      - uses: actions/download-artifact@v4
        with: {name: tools}
      - run: tar -xzf tools.tar.gz
      - run: >
          bin/difftest corpus --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && grep -v '^#' scripts/packages.txt | xargs apt-get install -y
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - run: tar -xzf tools.tar.gz
      - run: bin/difftest merge shard-*.json --junit report.xml --html report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: {name: report, path: report.*}
