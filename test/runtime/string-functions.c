// <string.h>, where a character has 16 bits.
// RUN: %run-once %s
#include "Inputs/expect.h"

#include <errno.h>

static void comparisons(void) {
  EXPECT(strlen("") == 0 && strlen("four") == 4);
  EXPECT(strcmp("", "") == 0 && strcmp("ab", "abc") < 0 && strcmp("b", "abc") > 0);
  const char high[] = {(char)0x9000, 0};
  EXPECT(strcmp(high, "a") > 0 && strncmp(high, "a", 1) > 0);
  EXPECT(strncmp("abc", "abd", 2) == 0 && strncmp("abc", "abd", 3) < 0);
  EXPECT(strncmp("a\0b", "a\0c", 3) == 0 && strcoll("a", "b") < 0);
}

static void copies(void) {
  char text[10] = "xxxxxxxxx";
  EXPECT(strncpy(text, "ab", 4) == text && memcmp(text, "ab\0\0x", 5) == 0);
  EXPECT_TEXT(strncpy(text, "123456", 4), "1234xxxxx");
  EXPECT(strxfrm(text, "ab", 3) == 2 && strxfrm(NULL, "abc", 0) == 3);
  EXPECT_TEXT(strncat(text, "cdef", 2), "abcd");
  EXPECT_TEXT(strcat(strcpy(text, "on"), "e"), "one");
}

static void searches(void) {
  const char *text = "mississippi";
  EXPECT(strchr(text, 's') == text + 2 && strchr(text, 0) == text + 11 && !strchr(text, 'x'));
  EXPECT(strrchr(text, 's') == text + 6 && strrchr(text, 0) == text + 11 && !strrchr(text, 'x'));
  EXPECT(strspn(text, "ims") == 8 && strcspn(text, "p") == 8 && strcspn(text, "") == 11);
  EXPECT(strpbrk(text, "ps") == text + 2 && !strpbrk(text, "xyz"));
  EXPECT(strstr(text, "issip") == text + 4 && strstr(text, "") == text && !strstr(text, "pix"));

  char list[] = ",,a,;bc;";
  EXPECT_TEXT(strtok(list, ",;"), "a");
  EXPECT_TEXT(strtok(NULL, ",;"), "bc");
  EXPECT(!strtok(NULL, ",;") && !strtok(NULL, ",;"));
}

static void from_posix(void) {
  char *copy = strdup("a b"), *rest;
  EXPECT(strnlen(copy, 2) == 2 && strnlen(copy, 9) == 3);
  EXPECT(strcasecmp(copy, "A B") == 0 && strcasecmp("a", "B") < 0 && !strncasecmp("aX", "Ay", 1));
  EXPECT_TEXT(strtok_r(copy, " ", &rest), "a");
  EXPECT_TEXT(strtok_r(NULL, " ", &rest), "b");
  free(copy);
}

int main(void) {
  comparisons();
  copies();
  searches();
  from_posix();
  EXPECT_TEXT(strerror(ERANGE), "Result out of range");
  EXPECT_TEXT(strerror(ENOMEM), "Out of memory");
  EXPECT_TEXT(strerror(-1), "Unknown error");
}
