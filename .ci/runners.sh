#!/usr/bin/env bash
# Installs the test runners that tests/runners and tests/proof drive. Jest and Mocha come with tests/host-bin.
set -euo pipefail
missing=()
need() { [ -x "/usr/bin/$1" ] || [ -x "${3:-/usr/bin}/$1" ] || missing+=("$2"); }
need pytest python3-pytest
need ctest cmake
need make make
need gcc gcc
need ps procps
need go golang-go /usr/local/go/bin
need cargo cargo "$HOME/.cargo/bin"
[ ${#missing[@]} = 0 ] && exit
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
