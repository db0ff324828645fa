// scanf takes what C says, stops where it says, and counts it.
// RUN: %run-once %s
#include "Inputs/expect.h"

#include <math.h>

static int a, b, count;
static char word[10], other[10];

static void integers(void) {
  long big;
  long long huge;
  EXPECT(sscanf(" -12+34", "%d%d%n", &a, &b, &count) == 2 && a == -12 && b == 34 && count == 7);
  EXPECT(sscanf("0x1f 017", "%i %i", &a, &b) == 2 && a == 31 && b == 15);
  EXPECT(sscanf("fF 78", "%x %o", &a, &b) == 2 && a == 255 && b == 7);
  EXPECT(sscanf("12345", "%2d%*1d%d", &a, &b) == 2 && a == 12 && b == 45);
  EXPECT(sscanf("-70000 5000000000", "%ld %lld", &big, &huge) == 2);
  EXPECT(big == -70000 && huge == 5000000000);
}

static void floats(void) {
  float x;
  double y;
  EXPECT(sscanf("1.5e2,-.25", "%f,%lg", &x, &y) == 2 && x == 150 && y == -0.25);
  EXPECT(sscanf("0x1p-1 -INF", "%f %le", &x, &y) == 2 && x == 0.5 && y == -INFINITY);
  EXPECT(sscanf("nan 3.14159", "%f %4lf%d", &x, &y, &a) == 3 && isnan(x) && y == 3.14 && a == 159);
  EXPECT(sscanf("100ergs", "%f", &x) == 0);
}

static void texts(void) {
  EXPECT(sscanf("  one two", "%s%3c", word, other) == 2);
  EXPECT(!strcmp(word, "one") && !strcmp(other, " tw"));
  EXPECT(sscanf("abcd]-x,y", "%[]a-d-]%[^,]", word, other) == 2);
  EXPECT(!strcmp(word, "abcd]-") && !strcmp(other, "x"));
  EXPECT(sscanf("abcdef", "%4s", word) == 1 && !strcmp(word, "abcd"));
  EXPECT(sscanf("5 % 6", "%d%%%d", &a, &b) == 2 && b == 6);
}

int main(void) {
  integers();
  floats();
  texts();
  EXPECT(sscanf("", "%d", &a) == EOF && sscanf("  ", "%s", word) == EOF);
  EXPECT(sscanf("x", "%d", &a) == 0 && sscanf("-", "%d", &a) == 0);
  EXPECT(sscanf("1;2", "%d,%d", &a, &b) == 1 && sscanf("1", "%d %d", &a, &b) == 1);
}
