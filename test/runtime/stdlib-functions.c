// The parts of <stdlib.h> and <locale.h> that have no test of their own.
// RUN: %run-once %s
#include "Inputs/expect.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>

static void conversions(void) {
  char text[12], *end;
  EXPECT(atoi(" -123x") == -123 && atol("+2147483647") == LONG_MAX && atof("2.5") == 2.5);
  EXPECT(atoll("-5000000000") == -5000000000);
  EXPECT(strtol("-2147483648", &end, 10) == LONG_MIN && !*end && errno == 0);
  EXPECT(strtoul("-1", NULL, 0) == ULONG_MAX && errno == 0);
  EXPECT(strtol("0xg", &end, 0) == 0 && *end == 'x');
  EXPECT(strtol("2147483648", NULL, 10) == LONG_MAX && errno == ERANGE);
  errno = 0;
  EXPECT(strtod("1e-50", NULL) == 0 && errno == ERANGE);
  EXPECT(ltoa(LONG_MIN, text) == 11 && !strcmp(text, "-2147483648"));
  EXPECT(ltoa(0, text) == 1 && !strcmp(text, "0"));
}

static int by_key(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

static void sorting(size_t count) {
  struct {
    int key, check, serial;
  } items[20];
  int serials = 0;
  for (size_t i = 0; i < count; i++) {
    items[i].key = rand() % 16 * 2;
    items[i].check = ~items[i].key;
    serials += items[i].serial = rand();
  }
  qsort(items, count, sizeof items[0], by_key);
  for (size_t i = 0; i < count; i++) {
    int absent = items[i].key + 1, *found = bsearch(&items[i], items, count, 3, by_key);
    EXPECT(items[i].check == ~items[i].key && (i == 0 || items[i - 1].key <= items[i].key));
    EXPECT(found && *found == items[i].key && !bsearch(&absent, items, count, 3, by_key));
    serials -= items[i].serial;
  }
  EXPECT(serials == 0);
}

int main(void) {
  conversions();
  EXPECT(rand() == 16838);
  EXPECT(rand() == 5758);
  srand(1);
  EXPECT(rand() == 16838);
  for (size_t count = 0; count <= 20; count += 1 + count / 4)
    sorting(count);

  EXPECT(abs(-3) == 3 && labs(-70000) == 70000 && llabs(-5000000000) == 5000000000);
  EXPECT(div(-7, 2).quot == -3 && div(-7, 2).rem == -1 && ldiv(700000, -3).rem == 1);
  EXPECT(lldiv(5000000001, 2).quot == 2500000000 && !getenv("PATH") && !system(NULL));

  wchar_t wide[4];
  EXPECT(mbstowcs(wide, "ab", 4) == 2 && wide[1] == L'b' && !wide[2]);
  EXPECT(mblen("", 1) == 0 && mblen("a", 1) == 1 && mbtowc(wide, "a", 0) == -1);
  EXPECT(!strcmp(setlocale(LC_ALL, ""), "C") && !setlocale(LC_ALL, "fr"));
  EXPECT(!strcmp(localeconv()->decimal_point, ".") && localeconv()->frac_digits == CHAR_MAX);
}
