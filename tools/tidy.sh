#!/usr/bin/env bash
# tools/tidy.sh FILE.c: runs clang-tidy on one file, from the top of the tree.
# A file that the build compiles is host C. Any other is C for the chip, which Clang reads as the
# nearest machine that it knows (16-bit int), with the runtime's headers and without TI's keywords.
set -euo pipefail

file=${1#./}
if grep -qF "/$file\"" build/compile_commands.json; then
  flags=(-p build)
else
  # On the chip a char is a whole word, and the runtime is the one that owns the reserved names.
  flags=('--checks=-bugprone-signed-char-misuse,-bugprone-reserved-identifier'
    -- --target=msp430 -ffreestanding -nostdinc -w -isystem build/share/c2xx/include
    -include tools/tidy_target.h)
  # The port of uC/OS-II needs a kernel.
  if [[ $file == runtime/ucos2/* ]]; then flags+=(-include benchmarks/controller/includes.h); fi
fi
report=$(clang-tidy --quiet "$file" "${flags[@]}" 2>&1) || {
  echo "$report"
  exit 1
}
