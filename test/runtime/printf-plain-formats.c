// Formats with only the usual flags and letters get a smaller engine. It gives the same results.
// RUN: %run-once %s --map=%t.map && not grep format_full %t.map
// RUN: %run-once %s -Wl,-u,___c2xx_format_details --map=%t.map && not grep format_plain %t.map
#include "Inputs/expect.h"

static char text[60];

#define EXPECT_PRINTS(expected, ...)                                                               \
  EXPECT(sprintf(text, __VA_ARGS__) == sizeof(expected) - 1 && strcmp(text, expected) == 0)

int main(void) {
  EXPECT_PRINTS("", "");
  EXPECT_PRINTS("0|0|0|0", "%d|%u|%x|%ld", 0, 0, 0, 0L);
  EXPECT_PRINTS("-32768|32767|65535", "%d|%i|%u", -32767 - 1, 32767, 65535U);
  EXPECT_PRINTS("  -5|-5  |-005|-5  |12345", "%4d|%-4d|%04d|%-04d|%2d", -5, -5, -5, -5, 12345);
  EXPECT_PRINTS("00ab|BEEF|   0|deadbeef", "%04x|%X|%4X|%lx", 0xAB, 0xBEEF, 0, 0xDEADBEEFUL);
  EXPECT_PRINTS("-2147483648|4294967295|65536", "%ld|%lu|%ld", -2147483647L - 1, -1UL, 65536L);
  EXPECT_PRINTS("-9223372036854775807|1", "%lld|%d", -9223372036854775807LL, 1);
  EXPECT_PRINTS("a|  b|c  |%|", "%c|%3c|%-3c|%%|", 'a', 'b', 'c');
  EXPECT_PRINTS("ab|   ab|ab   |ab||", "%s|%5s|%-5s|%.2s|%.0s|", "ab", "ab", "ab", "abc", "a");
  EXPECT_PRINTS("1.50|-002.2|10  |0.250000|3", "%.2f|%06.1f|%-4.0f|%lf|%d", 1.5, -2.25, 9.5, 0.25,
                3);
  EXPECT(snprintf(text, 4, "%5d%s", 12, "abc") == 8 && strcmp(text, "   ") == 0);
  EXPECT(snprintf(NULL, 0, "%u items", 100) == 9);
  return 0;
}
