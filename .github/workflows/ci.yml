name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      # OpenSSL keeps this path as the place of its config, and on users' machines only root can write there.
      CODELORE_BUILD_CACHE: /opt/codelore-build
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Make the build cache's folder
        run: sudo install --directory --owner "$USER" "$CODELORE_BUILD_CACHE"
      - name: Allow the namespaces that some tests make
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: mamba-org/setup-micromamba@v3
      # The environments are installed afresh: the licences' texts come from conda's package cache.
      - uses: actions/cache@v5
        with:
          path: ${{ env.CODELORE_BUILD_CACHE }}/disk
          key: bazel-${{ hashFiles('third_party/conda/libraries.yml') }}-${{ github.sha }}
          restore-keys: bazel-${{ hashFiles('third_party/conda/libraries.yml') }}-
      - name: Lint and test
        run: .ci/run
      - name: Make the release files
        run: ./dev package
      - name: Install the bundle in a bare Debian, and use it
        run: |
          docker run --rm --network none --volume "$PWD/dist:/dist:ro" --volume "$PWD/tests/install:/trial:ro" \
            debian:12-slim sh -ec 'cd /tmp; tar -xzf /dist/codelore-*.tar.gz; codelore-*/install.sh /usr/local
                                   rm -r codelore-*; /trial/main_job.sh'
      - name: Start the image, and wait until it is ready
        run: |
          docker compose --file deploy/compose.yaml up --build --wait
          docker compose --file deploy/compose.yaml exec -T codelore codelore repo list
          docker compose --file deploy/compose.yaml down --volumes
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: |
            dist/codelore-*
            dist/SHA256SUMS
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - run: sha256sum --check SHA256SUMS
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          test -e "codelore-${GITHUB_REF_NAME#v}.vsix" || { echo "The tag is not the binary's version." >&2; exit 1; }
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes codelore-* SHA256SUMS
