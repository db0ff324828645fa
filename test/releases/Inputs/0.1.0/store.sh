#!/bin/sh
# How the commands of release 0.1.0 made the files beside this one. No later release may redo it.
set -eu
c2xx-cc -O4 -g -c main.c
c2xx-cc -O4 -Ospace --max-repeat=0 -c helpers.c
c2xx-cc -O4 --legacy -w -c calendar.c
c2xx-as -g twice.asm
c2xx-ar r parts.lib helpers.obj calendar.obj twice.obj
rm helpers.obj calendar.obj twice.obj

c2xx-cc -O2 -g -c hot.c
c2xx-cc --device=board.json hot.obj -o hot.out
c2xx-sim hot.out --profile=hot.prof || test $? = 42
cp "$(dirname "$(command -v c2xx-cc)")/../share/c2xx/devices/lf2407a.json" chip.json
