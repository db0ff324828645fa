/* General utilities (C11 7.22). */
#ifndef __C2XX_STDLIB_H
#define __C2XX_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 32767
#define MB_CUR_MAX 1U

typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;
typedef struct {
  long long quot, rem;
} lldiv_t;

int atoi(const char *text);
long atol(const char *text);
long long atoll(const char *text);
double atof(const char *text);
long strtol(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);
long long strtoll(const char *text, char **end, int base);
unsigned long long strtoull(const char *text, char **end, int base);
float strtof(const char *text, char **end);
double strtod(const char *text, char **end);
long double strtold(const char *text, char **end);

int rand(void);
void srand(unsigned seed);

void *malloc(size_t words);
void *calloc(size_t count, size_t words);
void *realloc(void *data, size_t words);
void free(void *data);

int atexit(void (*function)(void));
void exit(int status) __attribute__((__noreturn__));
void _Exit(int status) __attribute__((__noreturn__));
void abort(void) __attribute__((__noreturn__));
char *getenv(const char *name);
int system(const char *command);

void *bsearch(const void *key, const void *base, size_t count, size_t words,
              int (*compare)(const void *, const void *));
void qsort(void *base, size_t count, size_t words, int (*compare)(const void *, const void *));

int abs(int value);
long labs(long value);
long long llabs(long long value);
div_t div(int numerator, int denominator);
ldiv_t ldiv(long numerator, long denominator);
lldiv_t lldiv(long long numerator, long long denominator);

int mblen(const char *text, size_t words);
int mbtowc(wchar_t *wide, const char *text, size_t words);
int wctomb(char *text, wchar_t wide);
size_t mbstowcs(wchar_t *to, const char *from, size_t words);
size_t wcstombs(char *to, const wchar_t *from, size_t words);

#ifndef __STRICT_ANSI__
/* TI's additions: write a number in decimal and return its length; empty the heap. */
int ltoa(long value, char *text);
void minit(void);
#endif

#endif
