#!/bin/sh
# How the commands of release 0.2.0 made the files beside this one. No later release may redo it.
set -eu
cd "$(dirname "$0")"
rm -f parts.lib
c2xx-cc -O4 -g -c ../0.1.0/main.c
c2xx-cc -O4 -Otime -c ../0.1.0/helpers.c
c2xx-cc -O2 --legacy -w -c ../0.1.0/calendar.c
c2xx-as -g ../0.1.0/twice.asm
c2xx-ar r parts.lib helpers.obj calendar.obj twice.obj
rm helpers.obj calendar.obj twice.obj

c2xx-cc -O2 -g -c meter.c
c2xx-cc -O4 -g -c meter.c -o meter-ir.obj
c2xx-as -w --coff=0 pause.asm
c2xx-cc --device=board.json meter.obj pause.obj --loop-bounds=meter.bounds -o meter.out
c2xx-sim meter.out --stimulus=meter.stim --profile=meter.prof
cp "$(dirname "$(command -v c2xx-cc)")/../share/c2xx/devices/lf2407a.json" chip.json
