/* What c2xx-cc has built in and Clang lacks, so that clang-tidy and clangd can read
 * C for the chip. */
#pragma clang system_header

#define interrupt
#define ioport
#undef __flash
#define __flash
#define __C2XX__ 1

#include <c2xx.h>
