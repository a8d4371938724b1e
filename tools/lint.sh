# shellcheck shell=bash
# The format and lint commands of ./dev.

: "${root:?set by ./dev}"

# for_files PATTERN... -- COMMAND...: runs COMMAND on the project's files that match, if any do.
for_files() {
  local patterns=() file
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  shift
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" |
    while IFS= read -r -d '' file; do [[ ! -e $file ]] || printf '%s\0' "$file"; done |
    xargs -0 --no-run-if-empty "$@"
}

cxx_files=('*.cc' '*.h' '*.proto')
bazel_files=('*.bazel' '*.bzl' '*.BUILD' WORKSPACE)

run_format() {
  use_lint_tools
  local bin=$CODELORE_LINT_PREFIX/bin
  cd "$root" || return
  for_files "${cxx_files[@]}" -- "$bin/clang-format" -i
  for_files "${bazel_files[@]}" -- "$bin/buildifier"
  for_files '*.py' -- "$bin/ruff" format --quiet
}

# build_tidy_plugin FOLDER: compiles tools/tidy_plugin.cc, and lints it, which Bazel cannot.
build_tidy_plugin() {
  local prefix=$CODELORE_LIBRARIES_PREFIX source=$root/tools/tidy_plugin.cc headers flags
  headers=$(conda_environment clang-headers) || return
  flags=(-std=c++20 -DNDEBUG -isystem "$headers/include" --sysroot="$prefix/x86_64-conda-linux-gnu/sysroot"
    --gcc-install-dir="$(echo "$prefix"/lib/gcc/*/*/)")
  mkdir -p "$1"
  "$prefix/bin/clang" --no-default-config "${flags[@]}" -fuse-ld=lld -shared -fPIC -o "$1/plugin.so" "$source" &&
    "$CODELORE_LINT_PREFIX/bin/clang-tidy" --quiet --load="$1/plugin.so" "$source" -- "${flags[@]}"
}

run_clang_tidy() {
  local folder
  use_build_tools
  folder=$CODELORE_LINT_PREFIX/tidy-plugin/$(sha256sum <"$root/tools/tidy_plugin.cc" | cut -c1-12)
  run_once "$folder" .built build_tidy_plugin "$folder" || return
  run_bazel build --config=tidy --define=tidy_plugin="$folder/plugin.so" "$@"
}

# Runs every check, also after one has failed, and names those that did.
run_lint() {
  use_lint_tools
  use_node_modules
  local bin=$CODELORE_LINT_PREFIX/bin failed=() client
  # Bazel 7 has these rules built in; loading them would need a download.
  local warnings=-native-cc-binary,-native-cc-library,-native-cc-test,-native-cc-toolchain,-native-cc-info
  cd "$root" || return
  for_files "${cxx_files[@]}" -- "$bin/clang-format" --dry-run --Werror || failed+=(clang-format)
  for_files "${bazel_files[@]}" -- "$bin/buildifier" -mode=check -lint=warn -warnings="$warnings" ||
    failed+=(buildifier)
  for_files dev .ci/run '*.sh' -- "$bin/shellcheck" --external-sources || failed+=(shellcheck)
  for_files '*.py' -- "$bin/ruff" check --quiet || failed+=(ruff)
  for_files '*.py' -- "$bin/ruff" format --quiet --check || failed+=(ruff-format)
  for_files '*.py' ':!*_test.py' -- "$bin/mypy" --strict --no-error-summary || failed+=(mypy)
  node_modules/.bin/eslint . || failed+=(eslint)
  node_modules/.bin/tsc || failed+=(tsc)
  for client in clients/*; do
    { use_node_modules "$client" && node_modules/.bin/tsc --project "$client"; } || failed+=("tsc:$client")
  done
  run_clang_tidy "${@:-//...}" || failed+=(clang-tidy)
  if ((${#failed[@]})); then
    echo "Lint failed: ${failed[*]}" >&2
    return 1
  fi
  echo "Lint is clean."
}
