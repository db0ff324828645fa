/* Ends the program at the first expectation that fails, and says which. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(int holds, int line) {
  if (!holds) {
    printf("failed in line %d\n", line);
    exit(1);
  }
}

#define EXPECT(condition) expect(!!(condition), __LINE__)
#define EXPECT_TEXT(actual, expected) EXPECT(strcmp(actual, expected) == 0)
