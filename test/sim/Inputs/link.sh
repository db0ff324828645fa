#!/bin/sh
# Usage: link.sh STEM SOURCE [LINKER OPTIONS]. Assembles and links SOURCE alone into STEM.out.
stem=$1 source=$2
shift 2
c2xx-as -s -I"$(dirname "$0")" "$source" -o "$stem.obj" && c2xx-ld "$stem.obj" "$@" -o "$stem.out"
