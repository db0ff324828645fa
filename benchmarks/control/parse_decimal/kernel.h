/* Read a signed decimal number from a command line, after any blanks. */
#include "../common.h"

MEASURED int32_t kernel(const char *text);
