# shellcheck shell=bash
# The install and package commands of ./dev.

: "${root:?set by ./dev}"

# copy_program BINARY PREFIX. The binary takes its libraries along, so that it outlives the checkout
# and the cache. Only glibc comes from the system.
copy_program() {
  local library loaded_on_first_use=("$CODELORE_LIBRARIES_PREFIX"/lib/{libcurl.so.4,libonnxruntime.so.1,librdkafka.so.1})
  mkdir -p "$2/bin" "$2/lib/codelore"
  install -m 755 "${loaded_on_first_use[@]}" "$2/lib/codelore/"
  ldd "$1" "${loaded_on_first_use[@]}" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | sort -u |
    while read -r library; do
      [[ $library != "$CODELORE_LIBRARIES_PREFIX"/* ]] || install -m 755 "$library" "$2/lib/codelore/"
    done
  install -m 755 "$1" "$2/bin/codelore"
}

# make_installable BINARY FOLDER: the program with its completions, and the installer.
make_installable() {
  use_build_tools
  copy_program "$1" "$2"
  mkdir -p "$2"/share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
  "$1" completion bash >"$2/share/bash-completion/completions/codelore"
  "$1" completion zsh >"$2/share/zsh/site-functions/_codelore"
  "$1" completion fish >"$2/share/fish/vendor_completions.d/codelore.fish"
  install -D -m 644 "$root/LICENSE" "$2/share/doc/codelore/LICENSE"
  install -m 755 "$root/tools/install.sh" "$2/install.sh"
  install -m 755 "$root/tools/install.sh" "$2/lib/codelore/uninstall.sh"
}

# install_program BINARY PREFIX
install_program() (
  local stage
  stage=$(mktemp -d)
  # shellcheck disable=SC2064 # The variable may be gone by then.
  trap "rm -r ${stage@Q}" EXIT
  make_installable "$1" "$stage"
  sh "$stage/install.sh" "$2"
)

# package_extension VSIX
package_extension() (
  use_node_modules clients/vscode
  local source=$root/clients/vscode stage
  stage=$(mktemp -d)
  trap 'rm -r "$stage"' EXIT
  cp -r "$source"/{package.json,README.md,media} "$root/LICENSE" "$stage/"
  "$source/node_modules/.bin/tsc" --project "$source" --noEmit false --noCheck --outDir "$stage/out" >&2
  cd "$stage" || exit
  "$source/node_modules/.bin/vsce" package --no-dependencies --allow-missing-repository --out "$1" >&2
)

# make_bundle BINARY VSIX FOLDER: a folder that works wherever it is put.
make_bundle() {
  use_programs_of package
  make_installable "$1" "$3"
  # Otherwise it would also look for libraries in this machine's build cache.
  # shellcheck disable=SC2016 # The loader expands it.
  patchelf --set-rpath '$ORIGIN/../lib/codelore' "$3/bin/codelore"
  install -m 644 "$2" "$3/lib/codelore/codelore.vsix"
  install -m 644 "$root/docs/install.md" "$3/README.md"
  local external=$root/bazel-out/../../../external
  node "$root/tools/licences.ts" "$3" "$CODELORE_LIBRARIES_PREFIX" "$(realpath "$external/grammars")" \
    "$(realpath "$external/dashboard_packages")"
  chmod -R a+rX "$3"
}

# package_release BINARY FOLDER: the release files, and the unpacked bundle to build the image from.
package_release() {
  local version
  version=$("$1" --version)
  version=${version##* }
  mkdir -p "$2"
  rm -rf "$2/bundle"
  package_extension "$2/codelore-$version.vsix"
  make_bundle "$1" "$2/codelore-$version.vsix" "$2/bundle"
  tar --create --gzip --file "$2/codelore-$version-linux-x86_64.tar.gz" --directory "$2" --sort=name \
    --owner=0 --group=0 --numeric-owner --transform "s,^bundle,codelore-$version," bundle
  helm package "$root/deploy/helm/codelore" --destination "$2" >/dev/null
  (cd "$2" && sha256sum "codelore-$version"{-linux-x86_64.tar.gz,.tgz,.vsix} | tee SHA256SUMS)
}
