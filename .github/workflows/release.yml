# Pushing a tag such as v0.2.0 publishes binaries and an image, so that a host need not build anything.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
          # The oldest runners, so that the binaries need no newer C library than a host has.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-14, target: aarch64-apple-darwin }
          - { runner: macos-14, target: x86_64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_STRIP: "true"
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the crate's version
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - run: cargo +1.95 build --release --locked --target "$TARGET"
      - name: Play a turn
        if: matrix.target != 'x86_64-apple-darwin'
        run: '"target/$TARGET/release/warcouncil" practice tests/play/first-steps/guide.play'
      - name: Pack
        run: |
          name="warcouncil-$TARGET"
          mkdir "$name"
          # Not config/: unpacked over an older release, it would replace the host's settings.
          cp -R README.md CHANGELOG.md LICENSE-* docs deploy "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/warcouncil.exe" "$name"
            7z a "$name.zip" "$name"
          else
            cp "target/$TARGET/release/warcouncil" "$name"
            tar czf "$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: warcouncil-${{ matrix.target }}.*
          if-no-files-found: error

  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum warcouncil-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "To install, follow docs/setup.md. Before upgrading, read CHANGELOG.md." warcouncil-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  image:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: "*-linux-gnu"
          merge-multiple: true
      - name: Lay out the binaries by Docker's names for their processors
        run: |
          mkdir -p prebuilt/amd64 prebuilt/arm64
          tar xzf warcouncil-x86_64-*.tar.gz --strip-components=1 -C prebuilt/amd64
          tar xzf warcouncil-aarch64-*.tar.gz --strip-components=1 -C prebuilt/arm64
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and push
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}"
          docker buildx build --push --platform linux/amd64,linux/arm64 --build-arg BINARY=prebuilt \
            --tag "$image:${GITHUB_REF_NAME#v}" --tag "$image:latest" .
