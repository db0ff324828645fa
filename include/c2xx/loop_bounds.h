/* The stated loop bounds of an image, which the linker stores and the simulator checks.
 *
 * They are a JSON array. In one call of its function, the instruction at each `address` may run
 * `most` times after one of the instructions at `entries` has. Without `entries` it is an RPT, and
 * `most` limits its iterations. */
#ifndef C2XX_LOOP_BOUNDS_H
#define C2XX_LOOP_BOUNDS_H

#define LOOP_BOUNDS_BLOB ".c2xx.loops"

enum { LOOP_BOUNDS_VERSION = 1 };

#endif
