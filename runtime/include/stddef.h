/* Common definitions (C11 7.19). Sizes and offsets count 16-bit words. */
#ifndef __C2XX_STDDEF_H
#define __C2XX_STDDEF_H

typedef unsigned size_t;
typedef int ptrdiff_t;
typedef __WCHAR_TYPE__ wchar_t;
typedef long max_align_t;

#undef NULL
#ifdef __C2XX_LEGACY__
#define NULL 0 /* old code also uses it as a number */
#else
#define NULL ((void *)0)
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)

#endif
