# shellcheck shell=bash
# Sourced by ./dev: the work that concerns the browser and the window.

need_desktop_tests() { :; }
build_web() { :; }
serve_web() { :; }
test_web() { :; }
lint_web() { :; }
format_web() { :; }
