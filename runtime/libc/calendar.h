/* What the functions of <time.h> share. Years count as in struct tm. */
#ifndef C2XX_RUNTIME_CALENDAR_H
#define C2XX_RUNTIME_CALENDAR_H

#include "../internal.h"

enum { FIRST_YEAR = 1900 };

int __c2xx_days_in_year(int year);

#endif
