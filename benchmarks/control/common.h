/* What the control routines share. A routine's check.c defines only bench_expected and bench_run,
 * which makes up inputs, calls kernel, and digests the results. The inputs pass through volatile
 * variables, so that the compiler knows no more about them than the reference does. */
#ifndef COMMON_H
#define COMMON_H

#include "../harness/harness.h"

#include <stdbool.h>

#ifndef __C2XX__
#define interrupt
#endif

void *hide(void *pointer);
int16_t hide_word(int16_t value);
int32_t hide_long(int32_t value);

/* Random numbers of that many bits. */
uint16_t any_unsigned(int bits);
int16_t any_signed(int bits);
int32_t any_long(int bits);

#endif
