/* Nonlocal jumps (C11 7.13). */
#ifndef __C2XX_SETJMP_H
#define __C2XX_SETJMP_H

/* The return address, AR1, AR0, AR6 and AR7. Kernels build these by hand, so the order is fixed. */
typedef int jmp_buf[5];

int setjmp(jmp_buf context) __attribute__((__returns_twice__));
void longjmp(jmp_buf context, int value) __attribute__((__noreturn__));

#define setjmp setjmp

#endif
