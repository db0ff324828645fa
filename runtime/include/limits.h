/* Ranges of the integer types (C11 5.2.4.2.1). char, short and int are all one 16-bit word. */
#ifndef __C2XX_LIMITS_H
#define __C2XX_LIMITS_H

#define CHAR_BIT 16
#define MB_LEN_MAX 1

#define SCHAR_MIN (-32767 - 1)
#define SCHAR_MAX 32767
#define UCHAR_MAX 65535U
#ifdef __CHAR_UNSIGNED__
#define CHAR_MIN 0U
#define CHAR_MAX UCHAR_MAX
#else
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#endif

#define SHRT_MIN (-32767 - 1)
#define SHRT_MAX 32767
#define USHRT_MAX 65535U

#define INT_MIN (-32767 - 1)
#define INT_MAX 32767
#define UINT_MAX 65535U

#define LONG_MIN (-2147483647L - 1)
#define LONG_MAX 2147483647L
#define ULONG_MAX 4294967295UL

#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL

#endif
