#!/usr/bin/env bash
# Usage: librett_folder.sh CMAKE BUILD_DIR COMPILER
# Installs the component librett alone, moves it, and builds and runs a program with nothing but that folder.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
"$1" --install "$2" --component librett --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$scratch/folder"
"$3" -std=c++11 -Wall -Wextra -Werror -pedantic-errors "$(dirname "$0")/librett_user.cpp" -o "$scratch/user" \
  -I"$scratch/folder/include" -L"$scratch/folder/lib" -lrett -ldl -Wl,-rpath,"$scratch/folder/lib"
"$scratch/user"
