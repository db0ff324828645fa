// What text_campaign.py leaves out: text, stars, counts, and the bounds of snprintf.
// RUN: %run-once %s
#include "Inputs/expect.h"

#include <inttypes.h>
#include <stdarg.h>

static char text[60];

static const char *formatted(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsprintf(text, format, arguments);
  va_end(arguments);
  EXPECT(length == (int)strlen(text));
  return text;
}

int main(void) {
  EXPECT_TEXT(formatted("%c|%3c|%-3c|%%", 'a', 'b', 'c'), "a|  b|c  |%");
  EXPECT_TEXT(formatted("%s|%5s|%-5s|%.2s|%.0s", "ab", "ab", "ab", "abc", "a"),
              "ab|   ab|ab   |ab|");
  EXPECT_TEXT(formatted("%*d|%*d|%.*d|%.*d", 3, 1, -3, 2, 3, 4, -1, 0), "  1|2  |004|0");
  EXPECT_TEXT(formatted("%hhd %hu %zu %td %jd", -1, -1, sizeof(long), -2, INTMAX_MIN),
              "-1 65535 2 -2 -9223372036854775808");
  EXPECT_TEXT(formatted("%" PRId32 " %" PRIX64 " %p", INT32_MIN, UINT64_MAX, (void *)0x7400),
              "-2147483648 FFFFFFFFFFFFFFFF 0x7400");
  EXPECT_TEXT(formatted("%d %.1f %ld %Lg %lf", 1, 2.5F, 3L, 4.5L, 0.25), "1 2.5 3 4.5 0.250000");

  int count;
  long long_count = -1;
  EXPECT_TEXT(formatted("ab%ncd%ln", &count, &long_count), "abcd");
  EXPECT(count == 2 && long_count == 4);

  EXPECT(snprintf(text, 4, "%d", 12345) == 5);
  EXPECT_TEXT(text, "123");
  EXPECT(snprintf(text, 1, "abc") == 3 && !text[0] && text[1] == '2');
  EXPECT(snprintf(NULL, 0, "%5d", 1) == 5);
  EXPECT(sprintf(text, "%c%c", 0, 0x1234) == 2 && text[1] == 0x1234);
}
