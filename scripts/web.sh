# shellcheck shell=bash
# Sourced by ./dev: the work that concerns the browser and the window.

need_desktop_tests() { need_packages xvfb xauth xdotool libgl1-mesa-dri; }

# In a subshell, because conda-forge's Emscripten puts its own python and node on PATH.
with_emscripten() (
  need_emscripten
  # Starting emcc takes longer than compiling most C files, so ccache is not to start it twice.
  export CCACHE_DEPEND=1
  "$@"
)

build_web() {
  need_node
  with_emscripten build web web/all
  node web/build.mjs
}

serve_web() { exec node web/serve.mjs "$@"; }

# With arguments, which are ctest's, only the wasm tests that they pick.
test_web() {
  with_emscripten build web
  if (($#)); then
    ctest --preset web --no-tests=ignore "$@"
    return
  fi
  ctest --preset web
  build_web
  need_browser
  need_other_browsers
  node --test --test-concurrency=1 --test-timeout=600000 --test-force-exit --test-reporter=spec \
    tests/javascript/*.test.mjs tests/browser/*.test.mjs
}

lint_web() {
  need_node
  npx biome check --error-on-warnings
  npx tsc -p web
}

format_web() {
  need_node
  npx biome check --write
}

package_web() {
  build_web
  mkdir -p build/package
  npm pack --silent --pack-destination build/package ./build/web/site
  cp -R build/web/site build/package/lowdim
  tar -czf build/package/lowdim-site.tar.gz -C build/package lowdim
  rm -r build/package/lowdim
}
