#!/usr/bin/env bash
# Usage: isa_symbols.sh OBJECT...
# Fails if an object built for AVX2 or AVX-512 offers the linker a function without the set in its name.
set -euo pipefail
symbols=$(nm --demangle --defined-only --extern-only "$@")
if grep -E '^[0-9a-f]+ [TW] ' <<<"$symbols" | grep -vE '\(psk::cpu::Isa\)[23]'; then
  echo "The linker could give these functions to an older processor; see src/cpu/target.hpp."
  exit 1
fi
