/* What strtol, strtod and scanf share. */
#ifndef C2XX_RUNTIME_PARSE_H
#define C2XX_RUNTIME_PARSE_H

#include "../internal.h"

enum { NOT_A_DIGIT = 36 };

/* The value of `c` as a digit of any base, or NOT_A_DIGIT. */
unsigned __c2xx_digit_value(int c);

/* Skips blanks and a sign. Returns what follows. */
const char *__c2xx_parse_sign(const char *text, bool *negative);

/* As strtol and its kin, for an integer of `words` words. */
void __c2xx_parse_integer(const char *text, char **end, int base, unsigned *value, int words,
                          bool is_signed);

/* strtof. */
float __c2xx_parse_float(const char *text, char **end);

#endif
