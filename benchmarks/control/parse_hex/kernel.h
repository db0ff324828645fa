/* The value of four hexadecimal digits in either case, or -1. */
#include "../common.h"

MEASURED int32_t kernel(const char *text);
