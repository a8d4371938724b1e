# shellcheck shell=bash
# Installs the pinned toolchain on demand, for ./dev. Environments live in the user's cache folder
# under a hash of their pins, so clones and worktrees share them and Bazel's disk cache.

: "${root:?set by ./dev}"
cache=${CODELORE_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/codelore-build}
# shellcheck source=tools/precompiled.sh
source "$root/tools/precompiled.sh"

find_installer() {
  local candidate
  for candidate in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    command -v "$candidate" && return
  done
  cat >&2 <<'EOF'
Codelore's toolchain comes from conda-forge, and none of micromamba, mamba or conda is on PATH.
micromamba is a single file and needs no root:
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
EOF
  return 1
}

# run_once FOLDER MARKER COMMAND...: runs COMMAND, which fills FOLDER, unless it has succeeded before.
# A lock beside the folder keeps two runs apart, and the marker tells a whole run from a broken one.
run_once() {
  [[ ! -e $1/$2 ]] || return 0
  mkdir -p "$(dirname "$1")"
  (
    flock 9
    [[ -e $1/$2 ]] || { "${@:3}" && touch "$1/$2"; }
  ) 9>"$1.lock"
}

# install_environment NAME PREFIX PACKAGE...
install_environment() {
  local installer
  installer=$(find_installer) || return
  echo "Installing the $1 environment (once) into $2" >&2
  rm -rf "$2"
  "$installer" create --yes --quiet --prefix "$2" --override-channels \
    --channel conda-forge "${@:3}" >&2
}

# Prints the path of the environment that third_party/conda/NAME.yml pins, installing it first if
# need be.
conda_environment() {
  local pins=$root/third_party/conda/$1.yml prefix packages
  mapfile -t packages < <(sed -n 's/^  - //p' "$pins")
  prefix=$cache/$1-$(sha256sum <<<"${packages[*]}" | cut -c1-12)
  run_once "$prefix" .installed install_environment "$1" "$prefix" "${packages[@]}" || return
  echo "$prefix"
}

use_build_tools() {
  [[ -z ${build_tools:-} ]] || return 0
  build_tools=$(conda_environment build) || exit
  CODELORE_LIBRARIES_PREFIX=$(conda_environment libraries) || exit
  export CODELORE_LIBRARIES_PREFIX PATH=$build_tools/bin:$PATH
}

use_lint_tools() {
  CODELORE_LINT_PREFIX=$(conda_environment lint) || exit
  export CODELORE_LINT_PREFIX
}

# Puts the programs of one environment on PATH. They come last, so that they hide no others.
use_programs_of() {
  local prefix
  prefix=$(conda_environment "$1") || exit
  export PATH=$PATH:$prefix/bin
}

# Prints the path of promtool, which conda-forge lacks. If it is not on PATH, it is unpacked from the
# system's package, since installing that would also start a Prometheus.
find_promtool() {
  command -v promtool && return
  run_once "$cache/promtool" .unpacked unpack_promtool "$cache/promtool" >&2 || return
  echo "$cache/promtool/usr/bin/promtool"
}

unpack_promtool() (
  rm -rf "$1"
  mkdir -p "$1" && cd "$1" || exit
  apt-cache show prometheus &>/dev/null || apt-get update -qq
  { apt-get download -qq promtool || apt-get download -qq prometheus; } 2>/dev/null && dpkg -x ./*.deb . && exit
  echo "The tests need Prometheus's promtool on PATH." >&2
  exit 1
)

# use_node_modules [FOLDER]: installs what the lock file of that folder of the project pins.
# shellcheck disable=SC2120 # The folder is optional.
use_node_modules() {
  use_build_tools
  (
    cd "$root/${1:-}" || exit
    # Tests that run side by side may ask at once.
    flock 9
    cmp -s package-lock.json node_modules/.installed-lock.json && exit
    npm ci --ignore-scripts --prefer-offline --silent >&2 && cp package-lock.json node_modules/.installed-lock.json
  ) 9<"$root/${1:-}/package-lock.json"
}

run_bazel() {
  use_build_tools
  local verb=${1:-help} options=()
  shift || true
  if [[ $verb =~ ^(build|test|run)$ ]]; then
    use_precompiled_headers "$@"
    options=(--disk_cache="$cache/disk" "${precompiled_options[@]}")
  fi
  (cd "$root" && JAVA_HOME=$build_tools/lib/jvm \
    bazel "$verb" "${options[@]}" "$@")
}
