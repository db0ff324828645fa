/* Patterns for the names of files, sections and symbols, which may be in any code page. */
#ifndef C2XX_WILDCARDS_H
#define C2XX_WILDCARDS_H

#include <stdbool.h>

/* '*' stands for any bytes and '?' for one. Every other byte stands for itself. */
bool wildcards_match(const char *pattern, const char *name);
bool wildcards_occur(const char *pattern);

#endif
