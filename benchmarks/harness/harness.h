/* What every benchmark shares. The same sources build for the chip and for a host.
 *
 * A benchmark defines the first four names. In each round the harness has it prepare inputs, run,
 * and report its outputs; only the run is measured. The digest of all that was reported must be the
 * expected one, which comes from a host compiler (bench.py --host). */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdint.h>

#define MEASURED __attribute__((noinline))
#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

extern const uint32_t bench_expected;
void bench_prepare(void);
MEASURED void bench_run(void);
void bench_report(void);

/* Pseudo-random numbers from a seed that the optimizer cannot see. */
uint16_t bench_random(void);
/* From -2^(bits-1) to 2^(bits-1) - 1. */
int16_t bench_signed(int bits);
void bench_fill(int16_t *values, int count, int bits);

/* Returns its argument, by a way that the optimizer cannot follow. */
const void *bench_hide(const void *pointer);

void bench_digest(uint16_t value);
void bench_digest_long(uint32_t value);
void bench_digest_all(const int16_t *values, int count);

#endif
