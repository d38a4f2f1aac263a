# shellcheck shell=bash
# Sourced by ./dev: the work that concerns the browser and the window.

need_desktop_tests() { need_packages xvfb xauth xdotool libgl1-mesa-dri; }

# In a subshell, because conda-forge's Emscripten puts its own python and node on PATH.
with_emscripten() (
  need_emscripten
  "$@"
)

build_web() {
  need_node
  with_emscripten build web
  with_emscripten build web-threads lowdim_web_engine
  node web/build.mjs
}

serve_web() { exec node web/serve.mjs "$@"; }

# With arguments, which are ctest's, only the wasm tests that they pick.
test_web() {
  with_emscripten build web-threads
  if (($#)); then
    ctest --preset web-threads --no-tests=ignore "$@"
    return
  fi
  ctest --preset web-threads
  build_web
  need_browser
  need_packages firefox-esr webkit2gtk-driver
  local suite
  for suite in tests/javascript/*.test.mjs tests/browser/*.test.mjs; do node "$suite"; done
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
  tar -czf build/package/lowdim-site.tar.gz -C build/web --transform 's/^site/lowdim/' site
}
