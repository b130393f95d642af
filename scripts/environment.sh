# shellcheck shell=bash
# Creates the conda environments on first use and puts them on the PATH. Sourced by ./dev.
# macOS has bash 3.2 and the BSD tools, so this file and ./dev use nothing newer and no GNU options.

cache=${DTPLAN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dtplan}
micromamba_release=2.9.0-0

if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi

fail() {
  echo "dev: $*" >&2
  exit 2
}

# Sets `platform` to conda's name for this machine, and the checksum of the micromamba that runs on it.
find_platform() {
  case $(uname -sm) in
    "Linux x86_64") platform=linux-64 micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3 ;;
    "Linux aarch64") platform=linux-aarch64 micromamba_sha256=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7 ;;
    "Darwin arm64") platform=osx-arm64 micromamba_sha256=ec2a072f028e1a7cf20f3e2e74d5a8127cf5a5f27636375b5359811565f4e5be ;;
    *) fail "dtplan builds on Linux (x86-64 or aarch64) and on macOS (arm64), but this is $(uname -sm). On Windows, use WSL." ;;
  esac
}

# A machine that runs pip may have no curl. The pip build names its own Python in DTPLAN_PYTHON.
download() {
  local url=$1 target=$2 python=${DTPLAN_PYTHON:-python3}
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 30 --speed-limit 1 --speed-time 60 \
      --output "$target" "$url"
  elif command -v "$python" >/dev/null; then
    "$python" -I -c '
import sys, urllib.request
sys.tracebacklimit = 0
sys.stdout.buffer.write(urllib.request.urlopen(sys.argv[1], timeout=60).read())' "$url" >"$target"
  else
    echo "dev: there is no curl or python3 to download with" >&2
    return 1
  fi
}

# DTPLAN_MICROMAMBA_MIRROR stands in for the address of the releases. The checksum holds whatever the source.
download_micromamba() {
  local target=$1
  local releases=${DTPLAN_MICROMAMBA_MIRROR:-https://github.com/mamba-org/micromamba-releases/releases/download}
  echo "dev: downloading micromamba $micromamba_release, once" >&2
  if ! download "${releases%/}/$micromamba_release/micromamba-$platform" "$target.part"; then
    rm -f "$target.part"
    fail "could not download micromamba. Check the network, or install micromamba, mamba or conda, then run this again."
  fi
  if [[ $("${sha256[@]}" <"$target.part") != "$micromamba_sha256 "* ]]; then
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

# Prints an environment file for this platform. A line that ends in `  # [linux-64 osx-arm64]` is only for those.
# mamba has selectors of its own, but conda does not read them.
select_lines() {
  local line selector='^(.*)  # \[(.*)\]$'
  while IFS= read -r line || [[ -n $line ]]; do
    line=${line%$'\r'}
    if [[ ! $line =~ $selector ]]; then
      printf '%s\n' "$line"
    elif [[ " ${BASH_REMATCH[2]} " == *" $platform "* ]]; then
      printf '%s\n' "${BASH_REMATCH[1]}"
    fi
  done <"$1"
}

# An environment is named after its file's content, so an edit gives a fresh one.
use_environment() {
  local file=$1 creator
  find_platform
  environment=$cache/env-$(select_lines "$file" | cksum | cut -d' ' -f1)
  if [[ ! -f $environment/.complete ]]; then
    mkdir -p "$cache"
    find_creator
    echo "dev: installing the packages of $file, once" >&2
    rm -rf "$environment"
    select_lines "$file" >"$environment.yml"
    "${creator[@]}" --yes --prefix "$environment" --file "$environment.yml" >"$environment.log" 2>&1 ||
      fail "could not install them:"$'\n'"$(tail -n 20 "$environment.log")"
    touch "$environment/.complete"
  fi
  export PATH=$environment/bin:$PATH
}

# Apple's licence keeps its SDK out of conda-forge.
use_macos_sdk() {
  SDKROOT=${SDKROOT:-$(xcrun --sdk macosx --show-sdk-path)} ||
    fail "building on macOS needs Apple's command line tools. Install them with: xcode-select --install"
  # The oldest macOS that the binary runs on.
  export SDKROOT MACOSX_DEPLOYMENT_TARGET=14.0
}

# conda-forge has ANTLR's C++ runtime for x86-64 only. Elsewhere it is compiled into the environment.
use_antlr_runtime() {
  [[ $platform == linux-64 || -f $environment/lib/libantlr4-runtime.a ]] && return
  local folder=$environment/antlr-build
  echo "dev: downloading and compiling ANTLR's runtime, once" >&2
  {
    cmake -S scripts/antlr -B "$folder" -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Release \
      "-DCMAKE_INSTALL_PREFIX=$environment" && cmake --build "$folder" --target install
  } >"$folder.log" 2>&1 || fail "could not build it:"$'\n'"$(tail -n 20 "$folder.log")"
  rm -rf "$folder"
}

use_build_environment() {
  find_platform
  [[ $platform != osx-arm64 ]] || use_macos_sdk
  use_environment environment.yml
  use_antlr_runtime
  export CMAKE_PREFIX_PATH=$environment
  # CMake remembers its compiler, so builds made with another environment start again.
  if [[ $(cat build/environment 2>/dev/null) != "$environment" ]]; then
    rm -rf build/{release,quick,gcc,address,thread,fuzz}
    mkdir -p build
    echo "$environment" >build/environment
  fi
}

use_tools_environment() {
  use_environment tests/environment.yml
}

use_npm_packages() {
  local folder=$1 said
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] && return
  echo "dev: installing the packages of $folder/package.json, once" >&2
  # At lower levels npm may not say why a download failed.
  said=$(npm --prefix "$folder" ci --ignore-scripts --loglevel http --no-audit --no-fund 2>&1) ||
    fail "could not install them:"$'\n'"$(tail -n 20 <<<"$said")"
}

# JavaScript's linters, the browser's driver, the protocols' client libraries and the extension's tools come from npm.
use_web_tools() {
  use_npm_packages tests
  use_npm_packages editors/vscode
}

web_tools() {
  use_web_tools
  npm --prefix tests --silent "$@"
}

# conda-forge has no Chromium, so it comes from the system.
use_browser() {
  use_web_tools
  local name
  for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome \
    {"$HOME",}/Applications/{Chromium.app/Contents/MacOS/Chromium,"Google Chrome.app/Contents/MacOS/Google Chrome"}; do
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
