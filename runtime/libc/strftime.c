/* Dates as text (C11 7.27.3), in the "C" locale. */
#include "calendar.h"

#include <time.h>

enum { ABBREVIATION = 3, WHOLE = 10, WEEK = 7, THURSDAY = 3 /* from Monday */ };

static const __flash char weekdays[] = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday ";
static const __flash char months[] =
    "January February March April May June July August September October November December ";
static const __flash char day_halves[] = "AM PM ";

/* The conversions that stand for other text: each letter, its expansion, and a terminator. */
static const __flash char expansions[] = "c%a %b %e %H:%M:%S %Y\0"
                                         "D%m/%d/%y\0"
                                         "F%Y-%m-%d\0"
                                         "h%b\0"
                                         "n\n\0"
                                         "r%I:%M:%S %p\0"
                                         "R%H:%M\0"
                                         "t\t\0"
                                         "T%H:%M:%S\0"
                                         "x%m/%d/%y\0"
                                         "X%H:%M:%S\0"
                                         "z+0000\0"
                                         "ZUTC\0";

struct writer {
  char *text;
  size_t room, length;
  const struct tm *date;
};

static void put(struct writer *w, char c) {
  if (w->length < w->room)
    w->text[w->length++] = c;
}

/* Writes at most `length` letters of the name with this index. */
static void put_name(struct writer *w, const __flash char *names, int index, int length) {
  while (index != 0 && *names)
    index -= *names++ == ' ';
  while (length-- > 0 && *names > ' ')
    put(w, *names++);
}

static void put_number(struct writer *w, unsigned number, int width, char padding) {
  char digits[sizeof "65535"];
  int count = 0;
  do
    digits[count++] = '0' + __c2xx_divide_words(&number, 1, 10);
  while (number);
  for (; width > count; width--)
    put(w, padding);
  while (count > 0)
    put(w, digits[--count]);
}

static int days_since_monday(const struct tm *date) {
  return (date->tm_wday + WEEK - 1) % WEEK;
}

/* ISO 8601 counts a week in the year of its Thursday. Returns that year, or the week's number. */
static int iso_week(const struct tm *date, bool wants_year) {
  int year = date->tm_year, day = date->tm_yday - days_since_monday(date) + THURSDAY;
  if (day < 0)
    day += __c2xx_days_in_year(--year);
  else if (day >= __c2xx_days_in_year(year))
    day = 0, year++;
  return wants_year ? year + FIRST_YEAR : day / WEEK + 1;
}

/* The value of a conversion that has two digits, or -1. */
static int two_digits(const struct tm *date, char conversion) {
  switch (conversion) {
  case 'C':
    return (date->tm_year + FIRST_YEAR) / 100;
  case 'd':
  case 'e':
    return date->tm_mday;
  case 'g':
    return iso_week(date, true) % 100;
  case 'H':
    return date->tm_hour;
  case 'I':
    return (date->tm_hour + 11) % 12 + 1;
  case 'm':
    return date->tm_mon + 1;
  case 'M':
    return date->tm_min;
  case 'S':
    return date->tm_sec;
  case 'U':
    return (date->tm_yday + WEEK - date->tm_wday) / WEEK;
  case 'V':
    return iso_week(date, false);
  case 'W':
    return (date->tm_yday + WEEK - days_since_monday(date)) / WEEK;
  case 'y':
    return (date->tm_year + FIRST_YEAR) % 100;
  default:
    return -1;
  }
}

static void put_field(struct writer *w, char c) {
  const struct tm *date = w->date;
  int value = two_digits(date, c);
  if (value >= 0)
    put_number(w, value, 2, c == 'e' ? ' ' : '0');
  else if (c == 'a' || c == 'A')
    put_name(w, weekdays, date->tm_wday, c == 'a' ? ABBREVIATION : WHOLE);
  else if (c == 'b' || c == 'B')
    put_name(w, months, date->tm_mon, c == 'b' ? ABBREVIATION : WHOLE);
  else if (c == 'p')
    put_name(w, day_halves, date->tm_hour >= 12, WHOLE);
  else if (c == 'j')
    put_number(w, date->tm_yday + 1, 3, '0');
  else if (c == 'u' || c == 'w')
    put(w, '0' + (c == 'u' && date->tm_wday == 0 ? WEEK : date->tm_wday));
  else if (c == 'Y' || c == 'G')
    put_number(w, c == 'G' ? iso_week(date, true) : date->tm_year + FIRST_YEAR, 0, '0');
  else
    put(w, c);
}

static void put_conversion(struct writer *w, char conversion) {
  const __flash char *at = expansions;
  while (*at && *at != conversion)
    while (*at++)
      continue;
  if (!*at) {
    put_field(w, conversion);
    return;
  }
  while (*++at) {
    if (*at == '%')
      put_field(w, *++at);
    else
      put(w, *at);
  }
}

size_t strftime(char *text, size_t words, const char *format, const struct tm *date) {
  struct writer w = {text, words, 0, date};
  for (; *format; format++) {
    if (*format != '%' || !format[1])
      put(&w, *format);
    else if ((*++format == 'E' || *format == 'O') && format[1]) /* no locale has other forms */
      put_conversion(&w, *++format);
    else
      put_conversion(&w, *format);
  }
  if (w.length == words)
    return 0;
  text[w.length] = '\0';
  return w.length;
}

char *asctime(const struct tm *date) {
  static char text[sizeof "Thu Jan  1 00:00:00 1970\n"];
  struct writer w = {text, sizeof text - 1, 0, date};
  put_conversion(&w, 'c');
  put(&w, '\n');
  text[w.length] = '\0';
  return text;
}

char *ctime(const time_t *when) {
  return asctime(localtime(when));
}
