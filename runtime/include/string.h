/* Strings and memory (C11 7.24). A character is a 16-bit word, and lengths count words. */
#ifndef __C2XX_STRING_H
#define __C2XX_STRING_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t words);
void *memmove(void *to, const void *from, size_t words);
void *memset(void *to, int value, size_t words);
int memcmp(const void *a, const void *b, size_t words);
void *memchr(const void *start, int value, size_t words);

size_t strlen(const char *text);
char *strcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t words);
char *strcat(char *to, const char *from);
char *strncat(char *to, const char *from, size_t words);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t words);
int strcoll(const char *a, const char *b);
size_t strxfrm(char *to, const char *from, size_t words);

char *strchr(const char *text, int c);
char *strrchr(const char *text, int c);
size_t strspn(const char *text, const char *accepted);
size_t strcspn(const char *text, const char *rejected);
char *strpbrk(const char *text, const char *wanted);
char *strstr(const char *text, const char *part);
char *strtok(char *text, const char *separators);

char *strerror(int number);

/* From POSIX. Old projects are free to use these names for things of their own. */
#if !defined __STRICT_ANSI__ && !defined __C2XX_LEGACY__
size_t strnlen(const char *text, size_t words);
char *strdup(const char *text);
int strcasecmp(const char *a, const char *b);
int strncasecmp(const char *a, const char *b, size_t words);
char *strtok_r(char *text, const char *separators, char **rest);
#endif

#endif
