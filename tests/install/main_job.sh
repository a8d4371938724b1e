#!/usr/bin/env bash
# Has the `codelore` on PATH do its main job, and fails if it cannot. It needs no program that a bare
# Debian root lacks, so it also tries an installation in a container or a chroot.
set -euo pipefail

scratch=$(mktemp -d)
servers=()
finish() {
  ((${#servers[@]} == 0)) || kill "${servers[@]}" || true
  codelore stop >/dev/null || true
  wait
  rm -rf "$scratch"
}
trap finish EXIT
export CODELORE_DATA_DIR=$scratch/data
mkdir -p "$scratch/shop/tests"
cd "$scratch/shop"
printf 'def apply_discount(price):\n    return price - 1\n' >prices.py
printf 'from prices import apply_discount\n\ndef test_it():\n    assert apply_discount(2)\n' >tests/test_prices.py

# expect TEXT COMMAND...: the command succeeds, and prints the text.
expect() {
  local output
  if output=$("${@:2}") && [[ $output == *"$1"* ]]; then
    echo "ok: ${*:2:2}"
  else
    printf 'failed: %s\n%s\n' "${*:2}" "$output" >&2
    return 1
  fi
}

# first_match PATTERN FILE PID: waits until the process has written it there.
first_match() {
  until grep -m1 -oP "$1" "$2"; do
    kill -0 "$3" || { cat "$2" >&2 && return 1; }
    sleep 0.05
  done
}

# get HOST:PORT PATH
get() {
  exec 3<>"/dev/tcp/${1/://}"
  printf 'GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n' "$2" "$1" >&3
  cat <&3
}

ask_over_mcp() {
  printf '{"jsonrpc": "2.0", %s}\n' \
    '"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "sh", "version": "1"}}' \
    '"method": "notifications/initialized"' \
    '"id": 2, "method": "tools/call", "params": {"name": "relations", "arguments": {"symbol": "apply_discount"}}' |
    codelore mcp
}

expect "2 files" codelore index
expect prices.py:1 codelore explore "apply a discount"
expect tests/test_prices.py:4 ask_over_mcp
expect tests/test_prices.py codelore affected prices.py
codelore knowledge store "apply_discount takes off a fixed sum, as the till cannot round" >/dev/null
expect "cannot round" codelore knowledge recall "why a fixed sum"
expect '"healthy":true' codelore doctor --json

: >"$scratch/ui.log"
codelore ui --no-open >>"$scratch/ui.log" 2>&1 &
servers+=($!)
address=$(first_match '127\.0\.0\.1:\d+' "$scratch/ui.log" $!)
expect "<title>Codelore" get "$address" /

: >"$scratch/serve.log"
export CODELORE_ADMIN_TOKEN=the-token-of-this-trial
CODELORE_DATA_DIR=$scratch/server codelore serve --http-address 0 --grpc-address 0 --status-address 0 2>>"$scratch/serve.log" &
servers+=($!)
address=$(first_match '"http":"\K[^"]+' "$scratch/serve.log" $!)
CODELORE_TOKEN=$CODELORE_ADMIN_TOKEN expect clt_ codelore token create ci --grant read --server "http://$address"
