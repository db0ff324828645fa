/* Between seconds since 1970 and dates (C11 7.27.2, 7.27.3), by counting off years and months. */
#include "calendar.h"

#include <time.h>

enum { EPOCH_YEAR = 70, EPOCH_WEEKDAY = 4, MONTHS = 12, FEBRUARY = 1, JULY = 6 };
#define SECONDS_PER_DAY 86400L

static bool is_leap(int year) {
  return year % 4 == 0 && (year % 100 != 0 || (year + FIRST_YEAR) % 400 == 0);
}

int __c2xx_days_in_year(int year) {
  return 365 + is_leap(year);
}

static int days_in_month(int year, int month) {
  return month == FEBRUARY ? 28 + is_leap(year) : 31 - ((month + (month > JULY)) & 1);
}

static struct tm *break_down(time_t seconds, struct tm *date) {
  unsigned days = (unsigned)(seconds / SECONDS_PER_DAY);
  long of_day = (long)(seconds % SECONDS_PER_DAY);
  int minutes = (int)(of_day / 60);
  *date = (struct tm){.tm_sec = (int)(of_day % 60),
                      .tm_min = minutes % 60,
                      .tm_hour = minutes / 60,
                      .tm_year = EPOCH_YEAR,
                      .tm_wday = (days + EPOCH_WEEKDAY) % 7};
  while (days >= (unsigned)__c2xx_days_in_year(date->tm_year))
    days -= __c2xx_days_in_year(date->tm_year++);
  date->tm_yday = days;
  while (days >= (unsigned)days_in_month(date->tm_year, date->tm_mon))
    days -= days_in_month(date->tm_year, date->tm_mon++);
  date->tm_mday = days + 1;
  return date;
}

struct tm *gmtime(const time_t *when) {
  static struct tm date;
  return break_down(*when, &date);
}
ALIAS(localtime, gmtime);

static long floor_divide(long a, long b) {
  return a / b - (a % b < 0);
}

/* Any field may be outside its usual range. */
time_t mktime(struct tm *date) {
  enum { FURTHEST_YEAR = 400 }; /* the other fields cannot bring a date back from beyond */
  long year = date->tm_year + floor_divide(date->tm_mon, MONTHS);
  if (year < -FURTHEST_YEAR || year > FURTHEST_YEAR)
    return (time_t)-1;
  long seconds = date->tm_hour * 3600L + date->tm_min * 60L + date->tm_sec;
  long days = floor_divide(seconds, SECONDS_PER_DAY);
  seconds -= days * SECONDS_PER_DAY;
  days += date->tm_mday - 1L;
  for (int month = (date->tm_mon % MONTHS + MONTHS) % MONTHS; month-- > 0;)
    days += days_in_month((int)year, month);
  while (year > EPOCH_YEAR)
    days += __c2xx_days_in_year((int)--year);
  while (year < EPOCH_YEAR)
    days -= __c2xx_days_in_year((int)year++);
  if (days < 0 || (time_t)days > (UINT32_MAX - seconds) / SECONDS_PER_DAY)
    return (time_t)-1;
  time_t when = (time_t)days * SECONDS_PER_DAY + seconds;
  break_down(when, date);
  return when;
}

double difftime(time_t end, time_t start) {
  return end >= start ? (double)(end - start) : -(double)(start - end);
}
