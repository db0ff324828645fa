#!/usr/bin/env bash
# run_all_levels.sh SCRATCH [--sim=OPTION]... FILES_AND_OPTIONS
# Builds a program at each setting and runs it with the simulator's checks on. Every run must exit
# with 0 and print the same, which is then printed once. RUN_SETTINGS may list fewer settings.
set -u

scratch=$1
shift
sim_options=(--max-cycles=200000000 --check=all)
cc_options=()
for argument; do
  case $argument in
  --sim=*) sim_options+=("${argument#--sim=}") ;;
  *) cc_options+=("$argument") ;;
  esac
done

fail() {
  echo "FAILED at $setting: $1" >&2
  exit 1
}

first=
for setting in ${RUN_SETTINGS:--O0 -O1 -O2 -O2,-Ospace -O3 -O4 -O4,-Ospace}; do
  IFS=, read -ra flags <<<"$setting"
  name=$scratch${setting/,/}
  build=(c2xx-cc --device=flat --verify "${flags[@]}" "${cc_options[@]}" -o "$name.out")
  run=(c2xx-sim "${sim_options[@]}" "$name.out")
  "${build[@]}" || fail "status $? from ${build[*]}"
  "${run[@]}" >"$name.stdout" </dev/null || {
    status=$?
    cat "$name.stdout" >&2
    fail "status $status from ${run[*]}"
  }
  : "${first:=$name.stdout}"
  diff "$first" "$name.stdout" >&2 || fail "the output differs from $first"
done
cat "$first"
