#!/usr/bin/env bash
# all_lines_run.sh PROGRAM OBJECT...
# Runs a program, and fails unless it has run every line of the objects, which were built with
# --coverage. Lines that only report an internal error do not count.
set -euo pipefail

program=$1
shift
for object; do
  rm -f "${object%.o}.gcda"
done
"$program"
gcov --stdout "$@" | awk -F: '
  $3 == "Source" { file = $4 }
  file ~ /\.c$/ && $1 ~ /[0-9]/ { run++ }
  file ~ /\.c$/ && $1 ~ /#####/ && !/internal_error|default:/ { print "no proof covers " file ":" $2 + 0; missed++ }
  END { print run " lines have run"; exit missed || !run }'
