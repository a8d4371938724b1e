# shellcheck shell=bash
# Compiles bazel/precompiled/*.h once, for the compiler and for clang-tidy. The results are part of
# the toolchain: they live in the libraries' environment, under a hash of what they are made from.

: "${root:?set by ./dev}"

# Sets $precompiled to the folder, and $precompiled_options to the options of Bazel that use it.
use_precompiled_headers() {
  local hash
  hash=$(cat "$root"/bazel/precompiled/*.h | sha256sum | cut -c1-12)
  precompiled=$CODELORE_LIBRARIES_PREFIX/precompiled/$hash
  run_once "$precompiled" .compiled precompile_headers || exit
  # Each source pays for the templates in its precompiled header, so only those that need gRPC's
  # get them.
  local test='_test\.cc$' sources rpc
  sources=$(sources_that_use_grpc | paste -s -d '|')
  rpc="(^($sources)|\.grpc\.pb\.cc)\$"
  # One header serves every level of optimisation, which Clang would otherwise refuse.
  local include=-Xclang,-fno-validate-pch,-include-pch,$precompiled
  # shellcheck disable=SC2034 # Read by run_bazel.
  precompiled_options=(
    --define=precompiled="$precompiled"
    --define=grpc_sources="$sources"
    --per_file_copt="$test@$include/test.pch"
    --per_file_copt="$rpc,-$test@$include/rpc.pch"
    --per_file_copt="\.cc\$,-$test,-$rpc@$include/core.pch"
  )
}

# Those that include gRPC themselves, or through one header.
sources_that_use_grpc() (
  cd "$root" || exit
  local folders=(bench cli lib services tests) grpc=(-e '#include "grpc' -e '.grpc.pb.h"')
  grep -rlF --include='*.h' "${grpc[@]}" "${folders[@]}" |
    grep -rlF --include='*.cc' "${grpc[@]}" -f - "${folders[@]}" | LC_ALL=C sort
)

precompile_headers() {
  local prefix=$CODELORE_LIBRARIES_PREFIX name
  echo "Precompiling headers (once)" >&2
  mkdir -p "$precompiled"
  cp "$root"/bazel/precompiled/*.h "$precompiled/" || return
  for name in rpc test core; do printf '%s\0' "$precompiled/$name.h" "-o$precompiled/$name.pch"; done |
    xargs -0 -n 2 -P "$(nproc)" "$prefix/bin/clang" --no-default-config -xc++-header -std=c++20 -O2 -w \
      -DNDEBUG -fclang-abi-compat=17 -fpch-instantiate-templates -isystem "$prefix/include" \
      --sysroot="$prefix/x86_64-conda-linux-gnu/sysroot" --gcc-install-dir="$(echo "$prefix"/lib/gcc/*/*/)"
}
