# shellcheck shell=bash
# Compiles bazel/precompiled/*.h once, for the compiler and for clang-tidy. The results are part of
# the toolchain: they live in the libraries' environment, under a hash of what they are made from.

: "${root:?set by ./dev}"

# use_precompiled_headers BAZEL_ARGUMENT...: sets $precompiled_options to the options of Bazel that
# use them.
use_precompiled_headers() {
  local folder sources
  folder=$CODELORE_LIBRARIES_PREFIX/precompiled/$(hash_of "$root"/bazel/precompiled/*.h)
  run_once "$folder" .compiled precompile_headers "$folder" || exit
  sources=$(sources_that_use_grpc | paste -s -d '|')
  precompiled_options=(--define=precompiled="$folder" --define=grpc_sources="$sources")
  include_headers_of "$folder" "(^($sources)|\.grpc\.pb\.cc)\$"
  [[ " $* " != *" --config=asan "* ]] || instrument_sources "$sources"
}

hash_of() { cat "$@" | sha256sum | cut -c1-12; }

# include_headers_of FOLDER GRPC_SOURCES [EXCLUSION]: each source pays for the templates in its
# precompiled header, so only those that need gRPC's get them.
include_headers_of() {
  # Bazel tries each pattern on a file's label too, which the patterns of paths would not exclude.
  local test='_test\.cc$' rpc=$2 others=,-^//${3:+,-$3}
  # One header serves every level of optimisation, which Clang would otherwise refuse.
  local include=-Xclang,-fno-validate-pch,-include-pch,$1
  precompiled_options+=(
    --per_file_copt="$test@$include/test.pch"
    --per_file_copt="$rpc,-$test$others@$include/rpc.pch"
    --per_file_copt="\.cc\$,-$test,-$rpc$others@$include/core.pch"
  )
}

# Only hand-written sources are instrumented, so the others come from the ordinary build's cache.
#
# Abseil, gRPC and Protocol Buffers change their layouts and poison memory when they see a sanitizer,
# which their prebuilt libraries would not follow. So their headers are precompiled without one.
instrument_sources() {
  # Bazel tries each pattern on a file's label too, which does not tell how it was made.
  local folder generated='^(//|bazel-out/|external/)'
  local macros=(-D_GLIBCXX_ASSERTIONS -DGRPC_ASAN_SUPPRESSED)
  folder=$CODELORE_LIBRARIES_PREFIX/precompiled/asan-$(hash_of "$root"/bazel/precompiled/*)
  run_once "$folder" .compiled precompile_headers "$folder" "${macros[@]}" || exit
  local flags=(
    -O0 -g1 -fno-stack-protector "${macros[@]}"
    -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all -fsanitize=fuzzer-no-link
    -fsanitize-ignorelist="$folder/unchecked.txt" -fsanitize-coverage-ignorelist="$folder/uncovered.txt"
  )
  include_headers_of "$folder" "^($1)\$" "$generated"
  # Optimising doubles a compile, which pays only where a fuzzer spends its time.
  local parsers='^(lib/(encoding|text)|services/graph/cypher|services/knowledge/(conversations|documents|entities))/'
  precompiled_options+=(
    --per_file_copt="\.cc\$,-$generated@$(IFS=, && echo "${flags[*]}")"
    --per_file_copt="$parsers,-_test\.cc\$@-O1"
  )
}

# Those that include gRPC themselves, or through one header.
sources_that_use_grpc() (
  cd "$root" || exit
  local folders=(bench cli lib services tests) grpc=(-e '#include "grpc' -e '.grpc.pb.h"')
  grep -rlF --include='*.h' "${grpc[@]}" "${folders[@]}" |
    grep -rlF --include='*.cc' "${grpc[@]}" -f - "${folders[@]}" | LC_ALL=C sort
)

# precompile_headers FOLDER FLAG...
precompile_headers() {
  local prefix=$CODELORE_LIBRARIES_PREFIX folder=$1 name
  echo "Precompiling headers (once)" >&2
  mkdir -p "$folder"
  cp "$root"/bazel/precompiled/* "$folder/" || return
  for name in rpc test core; do printf '%s\0' "$folder/$name.h" "-o$folder/$name.pch"; done |
    xargs -0 -n 2 -P "$(nproc)" "$prefix/bin/clang" --no-default-config -xc++-header -std=c++20 -O2 -w \
      -DNDEBUG -fclang-abi-compat=17 -fpch-instantiate-templates -isystem "$prefix/include" \
      --sysroot="$prefix/x86_64-conda-linux-gnu/sysroot" --gcc-install-dir="$(echo "$prefix"/lib/gcc/*/*/)" \
      "${@:2}"
}
