#!/usr/bin/env bash
# Usage: symbols.sh LIBRARY LIST
# Fails unless the library exports exactly the listed symbols.
set -euo pipefail
nm --dynamic --defined-only --format=just-symbols "$1" | LC_ALL=C sort | diff "$2" -
