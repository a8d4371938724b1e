# shellcheck shell=bash
# The sanitize and fuzz commands of ./dev. docs/testing.md describes them.

: "${root:?set by ./dev}" "${cache:?set by tools/environment.sh}"

# Those that need no browser, cluster or bundle, and put no cap on the binary's memory.
sanitized_suites=(
  affected access_rights backup cli cypher dependencies documents freshness history knowledge mcp
  mcp_http notes rest search setup tools toolsets
)

use_sanitizers() {
  # Frames are several times larger than in the optimised build.
  ulimit -S -s 65536
  export ASAN_OPTIONS=handle_abort=1:check_initialization_order=1 UBSAN_OPTIONS=print_stacktrace=1
}

# keep_program TARGET FOLDER [OPTION...]: builds it and copies it, since the two builds share bazel-bin.
keep_program() {
  local path=${1#//}
  run_bazel build --ui_event_filters=-info,-stdout "${@:3}" "$1" >&2 &&
    install "$root/bazel-bin/${path/://}" "$2/"
}

# run_sanitize [TEST...]: each is a Bazel target or an end-to-end file.
run_sanitize() {
  local targets=() files=() name status=0
  for name in "$@"; do
    if [[ $name == *.ts ]]; then files+=("$(realpath "$name")"); else targets+=("$name"); fi
  done
  if (($# == 0)); then
    targets=(//...)
    for name in "${sanitized_suites[@]}"; do files+=("tests/$name.test.ts"); done
  fi
  cd "$root" || return
  use_sanitizers
  ((${#targets[@]} == 0)) || run_bazel test --config=asan --keep_going --build_tests_only "${targets[@]}" || status=1
  ((${#files[@]} == 0)) || run_sanitized_suites "${files[@]}" || status=1
  return "$status"
}

# Every process writes its reports into one folder, so that one fails the run even if it comes from
# a background process that was quietly replaced.
run_sanitized_suites() {
  local folder report status=0
  folder=$(mktemp -d)
  use_node_modules
  use_programs_of documents
  use_programs_of recipes
  keep_program //cli:codelore "$folder" --config=asan || return
  ASAN_OPTIONS+=:log_path=$folder/report UBSAN_OPTIONS+=:log_path=$folder/report \
    CODELORE_BINARY=$folder/codelore node --test --test-timeout=3600000 --test-reporter=spec "$@" || status=1
  for report in "$folder"/report.*; do
    [[ -e $report ]] || continue
    cat "$report" >&2
    status=1
  done
  rm -r "$folder"
  return "$status"
}

# run_fuzz [TARGET] [SECONDS | FILE]
run_fuzz() {
  local names=() name input='' failed=() folder=$cache/fuzz
  [[ ${1:-0} =~ ^[0-9]+$ ]] || { names=("$1") && shift; }
  [[ ${1:-0} =~ ^[0-9]+$ ]] || input=$(realpath -e "$1") || return
  # shellcheck disable=SC2064 # The folder's name is known now.
  TMPDIR=$(mktemp -d) && export TMPDIR && trap "rm -rf '$TMPDIR'" EXIT
  cd "$root" || return
  keep_program //tests/fuzz:mutate "$TMPDIR" --config=asan && keep_program //tests/fuzz:stretch "$TMPDIR" || return
  case $input in
    *.txt) "$TMPDIR/stretch" "${names[0]}" "$input" ;;
    ?*) use_sanitizers && "$TMPDIR/mutate" "${names[0]}" "$input" ;;
  esac || return
  [[ -z $input ]] || return 0
  ((${#names[@]})) || mapfile -t names < <("$TMPDIR/stretch")
  if ! "$TMPDIR/stretch" | grep -xF -- "${names[0]}" >/dev/null; then
    echo "There is no target \"${names[0]}\". There are: $("$TMPDIR/stretch" | paste -s -d ' ')" >&2
    return 2
  fi
  for name in "${names[@]}"; do
    fuzz_target "$name" "${1:-30}" "$folder/$name" || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || {
    echo "Fuzzing failed: ${failed[*]}. The inputs are in $folder." >&2
    return 1
  }
}

# fuzz_target NAME SECONDS FOLDER: two thirds of the time go to mutating, and the rest to stretching.
fuzz_target() {
  local mutated stretched log=$3/log
  mkdir -p "$3/corpus"
  # libFuzzer's watch on memory is off, since LeakSanitizer reports its thread. Stretching has one.
  if (use_sanitizers && "$TMPDIR/mutate" "$1" "$3/corpus" -max_total_time=$(($2 * 2 / 3 + 1)) -max_len=4096 \
    -timeout=30 -malloc_limit_mb=512 -rss_limit_mb=0 -artifact_prefix="$3/" -print_final_stats=1) &>"$log" &&
    stretched=$("$TMPDIR/stretch" "$1" $(($2 / 3 + 1)) "$3/stretched.txt" 2>"$log.stretch"); then
    mutated=$(sed -n 's/^stat::number_of_executed_units: *//p' "$log")
    printf '%-18s %8d mutated %6d stretched\n' "$1" "$mutated" "$stretched"
    return
  fi
  echo "$1 failed:" >&2
  if [[ -v stretched ]]; then cat "$log.stretch" "$3/stretched.txt"; else grep -v '^#[0-9]' "$log" | tail -n 80; fi >&2
  return 1
}
