/* What c2xx-cc has built in and Clang lacks, so that clang-tidy can read C for the chip. */
#pragma clang system_header

#define interrupt
#define ioport
#define __flash
#define __C2XX__ 1

#include <c2xx.h>
