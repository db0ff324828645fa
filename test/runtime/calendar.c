// Dates, against values from `date -u`.
// RUN: %run-once %s
#include "Inputs/expect.h"

#include <time.h>

static const char *formatted(time_t when, const char *format) {
  static char text[60];
  EXPECT(strftime(text, sizeof text, format, gmtime(&when)) == strlen(text));
  return text;
}

int main(void) {
  time_t leap_day = 951827696, last = 0xFFFFFFFE;
  EXPECT_TEXT(ctime(&leap_day), "Tue Feb 29 12:34:56 2000\n");
  EXPECT_TEXT(ctime(&last), "Sun Feb  7 06:28:14 2106\n");
  EXPECT_TEXT(formatted(0, "%A %B %j %U %W %w %u %I%p %%"),
              "Thursday January 001 00 00 4 4 12AM %");
  EXPECT_TEXT(formatted(1704067199, "%F %T %x %C %U %W %u %Z"),
              "2023-12-31 23:59:59 12/31/23 20 53 52 7 UTC");

  char small[4];
  EXPECT(strftime(small, 4, "%Y", gmtime(&last)) == 0 && strftime(small, 4, "%b", gmtime(&last)));

  for (time_t when = 1; when < 4200000000; when += 277777777) {
    struct tm date = *gmtime(&when);
    EXPECT(mktime(&date) == when);
  }
  struct tm loose = {.tm_year = 101, .tm_mon = -10, .tm_mday = 1, .tm_hour = -12, .tm_sec = 2096};
  EXPECT(mktime(&loose) == leap_day && loose.tm_mon == 1 && loose.tm_yday == 59);
  struct tm early = {.tm_year = 69, .tm_mday = 1}, late = {.tm_year = 207, .tm_mday = 1};
  EXPECT(mktime(&early) == (time_t)-1 && mktime(&late) == (time_t)-1);
  EXPECT(difftime(5, 8) == -3 && time(NULL) > leap_day);

  clock_t start = clock();
  EXPECT(clock() - start < 200 && clock() != start);
}
