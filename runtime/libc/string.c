/* <string.h>, but for what memory.asm, strings.asm and strerror.c have. */
#include "../internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

char *strcat(char *to, const char *from) {
  strcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t words) {
  char *end = to + strlen(to);
  while (words-- && *from)
    *end++ = *from++;
  *end = '\0';
  return to;
}

int strcoll(const char *a, const char *b) {
  return strcmp(a, b);
}

size_t strxfrm(char *to, const char *from, size_t words) {
  size_t length = strlen(from);
  if (length < words)
    strcpy(to, from);
  return length;
}

char *strrchr(const char *text, int c) {
  const char *last = NULL;
  do
    if (*text == c)
      last = text;
  while (*text++);
  return (char *)last;
}

size_t strspn(const char *text, const char *accepted) {
  const char *end = text;
  while (*end && strchr(accepted, *end))
    end++;
  return end - text;
}

size_t strcspn(const char *text, const char *rejected) {
  const char *end = text;
  while (!strchr(rejected, *end)) /* it finds the terminator too */
    end++;
  return end - text;
}

char *strpbrk(const char *text, const char *wanted) {
  text += strcspn(text, wanted);
  return *text ? (char *)text : NULL;
}

char *strstr(const char *text, const char *part) {
  size_t length = strlen(part);
  while (length && (text = strchr(text, *part)) && strncmp(text, part, length) != 0)
    text++;
  return (char *)text;
}

static char *next_token(char *text, const char *separators, char **rest) {
  if (!text)
    text = *rest;
  if (!text)
    return NULL;
  text += strspn(text, separators);
  *rest = strpbrk(text, separators);
  if (*rest)
    *(*rest)++ = '\0';
  return *text ? text : NULL;
}
ALIAS(strtok_r, next_token);

char *strtok(char *text, const char *separators) {
  static char *rest = NULL;
  return next_token(text, separators, &rest);
}

size_t strnlen(const char *text, size_t words) {
  const char *end = memchr(text, '\0', words);
  return end ? (size_t)(end - text) : words;
}

char *strdup(const char *text) {
  char *copy = malloc(strlen(text) + 1);
  return copy ? strcpy(copy, text) : NULL;
}

int strncasecmp(const char *a, const char *b, size_t words) {
  for (; words--; a++, b++) {
    unsigned x = tolower(*a), y = tolower(*b);
    if (x != y)
      return x < y ? -1 : 1;
    if (!x)
      break;
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) {
  return strncasecmp(a, b, SIZE_MAX);
}
