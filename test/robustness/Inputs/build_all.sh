# Makes every kind of output from a.c.
set -e
c2xx-cc -w -c -O2 -Ospace -g --keep-asm --listing a.c
c2xx-ar r a.lib a.obj
c2xx-cc -w -O4 --device=ezdsp2407 a.c --map=a.map --spm-report=placement.json -o a.out
c2xx-sim --stats=stats.json --profile=a.prof a.out
c2xx-hex a.out -o a.hex
