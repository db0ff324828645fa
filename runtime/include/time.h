/* Date and time (C11 7.27). Local time is UTC. */
#ifndef __C2XX_TIME_H
#define __C2XX_TIME_H

#include <stddef.h>

typedef unsigned long clock_t; /* CPU cycles */
typedef unsigned long time_t;  /* seconds since the start of 1970, up to 2106 */

/* Right for an LF2407A at full speed. For another clock, define it on the command line. */
#ifndef CLOCKS_PER_SEC
#define CLOCKS_PER_SEC 40000000UL
#endif

struct tm {
  int tm_sec, tm_min, tm_hour;
  int tm_mday, tm_mon, tm_year;
  int tm_wday, tm_yday, tm_isdst;
};

clock_t clock(void);
time_t time(time_t *now);
double difftime(time_t end, time_t start);
time_t mktime(struct tm *date);
struct tm *gmtime(const time_t *when);
struct tm *localtime(const time_t *when);
char *asctime(const struct tm *date);
char *ctime(const time_t *when);
size_t strftime(char *text, size_t words, const char *format, const struct tm *date);

#endif
