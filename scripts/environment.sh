# shellcheck shell=bash
# Creates the conda environments on first use and puts them on the PATH. Sourced by ./dev.

cache=${DTPLAN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dtplan}
micromamba_release=2.9.0-0
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

fail() {
  echo "dev: $*" >&2
  exit 2
}

# DTPLAN_MICROMAMBA_MIRROR stands in for the address of the releases. The checksum holds whatever the source.
download_micromamba() {
  local target=$1
  local releases=${DTPLAN_MICROMAMBA_MIRROR:-https://github.com/mamba-org/micromamba-releases/releases/download}
  local url=${releases%/}/$micromamba_release/micromamba-linux-64
  local advice="install micromamba, mamba or conda, then run this again"
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "$advice"
  command -v curl >/dev/null || fail "there is no curl to download micromamba with; $advice"
  echo "dev: downloading micromamba $micromamba_release, once" >&2
  if ! curl --fail --silent --show-error --location --connect-timeout 30 --speed-limit 1 --speed-time 60 \
    --output "$target.part" "$url"; then
    rm -f "$target.part"
    fail "could not download micromamba; $advice"
  fi
  if [[ $(sha256sum <"$target.part") != "$micromamba_sha256 "* ]]; then
    rm -f "$target.part"
    fail "the downloaded micromamba has the wrong checksum, so it was deleted"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# Sets `creator` to the command that creates an environment.
find_creator() {
  local downloaded=$cache/micromamba-$micromamba_release
  if command -v micromamba >/dev/null; then
    creator=(micromamba create)
  elif command -v mamba >/dev/null; then
    creator=(mamba env create)
  elif command -v conda >/dev/null; then
    creator=(conda env create)
  else
    [[ -x $downloaded ]] || download_micromamba "$downloaded"
    creator=("$downloaded" create --root-prefix "$cache/mamba")
  fi
}

# An environment is named after its file's content, so an edit gives a fresh one.
use_environment() {
  local file=$1 creator
  environment=$cache/env-$(cksum <"$file" | cut -d' ' -f1)
  if [[ ! -f $environment/.complete ]]; then
    mkdir -p "$cache"
    find_creator
    echo "dev: installing the packages of $file, once" >&2
    rm -rf "$environment"
    "${creator[@]}" --yes --prefix "$environment" --file "$file" >"$environment.log" 2>&1 ||
      fail "could not install them:"$'\n'"$(tail -n 20 "$environment.log")"
    touch "$environment/.complete"
  fi
  export PATH=$environment/bin:$PATH
}

use_build_environment() {
  use_environment environment.yml
  export CMAKE_PREFIX_PATH=$environment
  # CMake remembers its compiler, so builds made with another environment start again.
  if [[ $(cat build/environment 2>/dev/null) != "$environment" ]]; then
    rm -rf build/{release,quick,address,thread,fuzz}
    mkdir -p build
    echo "$environment" >build/environment
  fi
}

use_tools_environment() {
  use_environment tests/environment.yml
}

# The report's linter and browser driver come from npm.
use_web_tools() {
  local folder=tests/browser said
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] && return
  echo "dev: installing the packages of $folder/package.json, once" >&2
  # At lower levels npm may not say why a download failed.
  said=$(npm --prefix "$folder" ci --loglevel http --no-audit --no-fund 2>&1) ||
    fail "could not install them:"$'\n'"$(tail -n 20 <<<"$said")"
}

web_tools() {
  use_web_tools
  npm --prefix tests/browser --silent "$@"
}

# conda-forge has no Chromium, so it comes from the system.
use_browser() {
  use_web_tools
  local name
  for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome; do
    if CHROMIUM=$(command -v "$name"); then
      export CHROMIUM
      return
    fi
  done
  if [[ $(id -u) != 0 ]] || ! command -v apt-get >/dev/null; then
    fail "the report's tests need Chromium: install it, or set CHROMIUM to its path"
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium >/dev/null
  CHROMIUM=$(command -v chromium)
  export CHROMIUM
}
