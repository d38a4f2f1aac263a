# shellcheck shell=bash
# Sourced by ./dev. Each need_* function installs what is missing for one kind of work.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/lowdim
export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
export PYTHONDONTWRITEBYTECODE=1

say() { echo "dev: $*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }

# Elsewhere than on Debian and its kin, the user installs the equivalents (docs/building.md).
need_packages() {
  has apt-get || return 0
  local package missing=() sudo=() answer
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  if ((EUID != 0)); then
    [[ -t 0 ]] || fail "run: sudo apt-get install ${missing[*]}"
    read -r -p "dev: use sudo to install them? [y/N] " answer
    [[ $answer == [yY]* ]] || fail "nothing was installed"
    sudo=(sudo)
  fi
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Runs apt-get on Debian's source packages, leaving the system's own apt configuration alone.
apt_sources() {
  apt-get -qq -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= \
    -o APT::Sandbox::User="$(id -un)" "$@" >/dev/null
}

# need_sources NAME:PACKAGE[/FOLDER]...
# On Debian, takes the releases of cmake/Dependencies.cmake from its source packages, which carry
# its security patches. Elsewhere CMake fetches them from upstream.
need_sources() {
  grep -qsx ID=debian /etc/os-release || return 0
  export LOWDIM_SOURCES=$cache/sources
  local entry missing=() mirror work package
  for entry in "$@"; do
    [[ -d $LOWDIM_SOURCES/${entry%%:*} ]] || missing+=("$entry")
  done
  ((${#missing[@]})) || return 0
  need_packages dpkg-dev debian-archive-keyring
  say "fetching the sources of ${missing[*]%%:*} into $LOWDIM_SOURCES"
  mkdir -p "$cache/apt/lists/partial" "$LOWDIM_SOURCES"
  # shellcheck disable=SC2016  # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Created-By: Packages' |
    grep -m1 '/debian/$') || fail "apt's configuration names no Debian mirror"
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
    >"$cache/apt/sources.list"
  apt_sources update
  for entry in "${missing[@]}"; do
    package=${entry#*:}/
    work=$(mktemp -d "$cache/apt/unpack.XXXXXX")
    (cd "$work" && apt_sources source "${package%%/*}")
    mv "$work"/*/"${package#*/}" "$LOWDIM_SOURCES/${entry%%:*}"
    rm -rf "$work"
  done
}

need_compiler() {
  need_packages g++ cmake ninja-build ccache git
  if has ccache; then export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
  need_sources eigen:eigen3 kissfft:kissfft json:nlohmann-json3 stb:libstb \
    highway:highway zlib:zlib png:libpng1.6 jpeg:libjpeg-turbo tiff:tiff webp:libwebp \
    cli11:cli11 xxhash:xxhash
}

need_app_sources() {
  need_compiler
  need_sources imgui:imgui implot:mangohud/subprojects/implot-0.16 doctest:doctest
}

need_desktop() {
  need_app_sources
  need_packages libsdl2-dev libgl-dev
}

need_node() {
  has npm || need_packages nodejs npm
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    say "installing the npm packages"
    npm ci --silent >&2
  fi
}

# need_conda NAME PACKAGE...
need_conda() {
  local prefix=$cache/$1
  shift
  [[ -e $prefix/.complete ]] && return 0
  say "installing $* into $prefix"
  micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2
  touch "$prefix/.complete"
}

# The user's own Emscripten 4, else conda-forge's where there is micromamba, else the official emsdk.
need_emscripten() {
  need_app_sources
  need_sources sdl:libsdl2
  if has emcc && [[ $(emcc -dumpversion) == 4.* ]]; then
    return 0
  elif has micromamba; then
    need_conda emscripten emscripten=4.0.9
    # The Binaryen that comes with it cannot link at -O3.
    need_conda binaryen binaryen=121
    export PATH=$cache/emscripten/bin:$PATH EM_BINARYEN_ROOT=$cache/binaryen
  else
    if [[ ! -e $cache/emsdk/.emscripten ]]; then
      say "installing emsdk into $cache/emsdk"
      [[ -d $cache/emsdk ]] ||
        git clone -q --depth 1 https://github.com/emscripten-core/emsdk.git "$cache/emsdk"
      "$cache/emsdk/emsdk" install 4.0.9 && "$cache/emsdk/emsdk" activate 4.0.9
    fi
    # shellcheck disable=SC1091  # not ours
    EMSDK_QUIET=1 source "$cache/emsdk/emsdk_env.sh"
  fi
}

need_browser() {
  need_node
  has chromium || need_packages chromium
}

# Sets $python to an interpreter with NumPy and Pillow, for the oracle.
need_python() {
  need_packages python3-numpy python3-pil
  if has apt-get; then python=/usr/bin/python3; else python=python3; fi
  export LOWDIM_PYTHON=$python
}

# Sets $python to an interpreter with PyTorch, for the speed baseline.
need_baseline() {
  if has micromamba; then
    need_conda baseline python=3.12 pytorch-cpu numpy scipy pillow scikit-image
    python=$cache/baseline/bin/python
  else
    python=$cache/baseline-venv/bin/python
    "$python" -c 'import torch' 2>/dev/null && return 0
    need_packages python3-venv
    say "installing PyTorch into $cache/baseline-venv"
    python3 -m venv "$cache/baseline-venv"
    "$python" -m pip install -q torch numpy scipy pillow scikit-image
  fi
}
