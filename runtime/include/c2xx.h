/* What C cannot say on this machine, and the functions that tie <stdio.h> to a board. */
#ifndef __C2XX_C2XX_H
#define __C2XX_C2XX_H

/* The intrinsics are built into the compiler, which expands them in place at every level. */

/* Sums, differences and magnitudes that stop at the limits of their type. */
int __sadd(int a, int b);
int __ssub(int a, int b);
int __sabs(int a);
long __lsadd(long a, long b);
long __lssub(long a, long b);
long __lsabs(long a);

/* The nearest int. */
int __sat16(long a);

/* The product of two Q15 fractions, as Q15 (rounded down) and as Q31. -1 * -1 saturates. */
int __smpy(int a, int b);
long __lsmpy(int a, int b);

/* How far `a` can be shifted left before its sign is lost. */
int __norm(int a);
int __lnorm(long a);

/* Critical sections nest: hand what the first returns to the last. Memory accesses do not move
 * across these. */
unsigned __disable_interrupts(void);
void __enable_interrupts(void);
void __restore_interrupts(unsigned state);

/* Waits for an interrupt that IMR enables. */
void __idle(void);

/* Takes this constant number of cycles, when run from on-chip memory and not interrupted. */
void __delay_cycles(unsigned long cycles);

/* Every stream ends in these, which ask the simulator. Define your own to use a serial port or a
 * storage device instead. Descriptors 0, 1 and 2 are stdin, stdout and stderr. A negative result is
 * a failure; <c2xx/semihost.h> names the failures, the flags and the origins. */
int __c2xx_write(int descriptor, const char *from, unsigned count); /* how many were written */
int __c2xx_read(int descriptor, char *to, unsigned count);          /* how many; 0 at the end */
int __c2xx_open(const char *path, int flags);                       /* the descriptor */
int __c2xx_close(int descriptor);
long __c2xx_seek(int descriptor, long offset, int origin); /* the new position */

#endif
