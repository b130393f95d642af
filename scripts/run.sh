#!/usr/bin/env bash
# Runs dtplan for the pre-commit hooks: $DTPLAN, else the one on the PATH, else one built here.
set -euo pipefail

if [[ -n ${DTPLAN:-} ]]; then exec "$DTPLAN" "$@"; fi
if command -v dtplan >/dev/null; then exec dtplan "$@"; fi

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [[ ! -x $root/build/release/dtplan ]]; then
  echo "dtplan is not on the PATH, so it is built once in $root; that takes some minutes" >&2
  "$root/dev" build >&2 || exit 2
fi
exec "$root/build/release/dtplan" "$@"
