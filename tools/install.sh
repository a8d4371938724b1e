#!/bin/sh
# Installs the Codelore bundle that this file lies in. Under the name uninstall.sh, which it has in
# lib/codelore, it removes the installation that it lies in.
#
# PREFIX/share/codelore is never touched: for ~/.local that is the user's data folder.
set -eu
umask 022

# The binary comes last, so that it never meets the libraries of an older release.
parts="lib/codelore
share/doc/codelore
share/bash-completion/completions/codelore
share/zsh/site-functions/_codelore
share/fish/vendor_completions.d/codelore.fish
bin/codelore"
here=$(dirname "$(realpath "$0")")

fail() {
  printf '%s: %s\n' "${0##*/}" "$1" >&2
  exit "${2:-1}"
}

usage() {
  cat <<'END'
usage: install.sh [PREFIX]

Installs Codelore as PREFIX/bin/codelore, over any other release there. PREFIX is ~/.local by
default; /usr/local serves all users. PREFIX/lib/codelore/uninstall.sh removes it again.
Neither touches your data.
END
}

remove_installation() {
  prefix=${here%/lib/codelore}
  [ "$prefix" != "$here" ] || fail "this file belongs in PREFIX/lib/codelore"
  [ -w "$prefix/bin" ] || fail "cannot write to $prefix/bin; use sudo"
  "$prefix/bin/codelore" stop >/dev/null 2>&1 || true
  for part in $parts; do rm -rf "${prefix:?}/$part"; done
  printf 'Removed Codelore from %s. Your data stays, by default in ~/.local/share/codelore.\n' "$prefix"
}

# All is copied and tried before anything is replaced, so a failure leaves the old release working.
install_bundle() {
  [ -f "$here/bin/codelore" ] || fail "there is no bin/codelore beside this file; in a checkout, run ./dev install"
  prefix=$(realpath -m -- "$1")
  for part in $parts; do
    folder=$(dirname "$prefix/$part")
    { mkdir -p "$folder" && [ -w "$folder" ]; } || fail "cannot write to $folder; use sudo, or name another PREFIX"
  done
  stage=$(mktemp -d "$prefix/lib/.codelore-XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM
  cp -R "$here/bin" "$here/lib" "$here/share" "$stage/" || fail "cannot copy the bundle; nothing has changed"
  chmod -R a+rX "$stage"
  version=$("$stage/bin/codelore" --version) ||
    fail "the binary does not run here; it needs Linux on x86-64 with glibc 2.28 or later. Nothing has changed"
  trap '' HUP INT TERM
  for part in $parts; do
    # A file is replaced in one step, and a folder has to make way.
    if [ -d "$prefix/$part" ]; then mv -T "$prefix/$part" "$(mktemp -du "$stage/old-XXXXXX")"; fi
    if [ -e "$stage/$part" ]; then mv -fT "$stage/$part" "$prefix/$part"; fi
  done
  printf 'Installed %s as %s/bin/codelore\n' "$version" "$prefix"
  [ "$(realpath -q "$(command -v codelore)" 2>/dev/null)" = "$(realpath "$prefix/bin/codelore")" ] ||
    printf 'Put %s/bin first on your PATH.\n' "$prefix"
  printf 'Next, in a project: codelore setup. To remove it: %s/lib/codelore/uninstall.sh\n' "$prefix"
}

case ${0##*/}:$#:${1:-} in
  *:1:-h | *:1:--help) usage ;;
  uninstall.sh:0:) remove_installation ;;
  uninstall.sh:*) fail "it takes no arguments" 2 ;;
  *:0:) install_bundle "${HOME:?name a PREFIX}/.local" ;;
  *:1:[!-]*) install_bundle "$1" ;;
  *) fail "it takes one PREFIX at most; see --help" 2 ;;
esac
