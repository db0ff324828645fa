/* Input and output (C11 7.21). A stream passes the low 8 bits of each character to the host. */
#ifndef __C2XX_STDIO_H
#define __C2XX_STDIO_H

#include <stddef.h>

typedef struct __c2xx_file FILE;
typedef long fpos_t;

#define EOF (-1)
#define BUFSIZ 32
#define FOPEN_MAX 8
#define FILENAME_MAX 256
#define L_tmpnam 12
#define TMP_MAX 10000

#define _IOFBF 1
#define _IOLBF 2
#define _IONBF 4

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

extern FILE __c2xx_stdin, __c2xx_stdout, __c2xx_stderr;
#define stdin (&__c2xx_stdin)
#define stdout (&__c2xx_stdout)
#define stderr (&__c2xx_stderr)

int remove(const char *path);
int rename(const char *from, const char *to);
FILE *tmpfile(void);
char *tmpnam(char *name);

FILE *fopen(const char *path, const char *mode);
FILE *freopen(const char *path, const char *mode, FILE *stream);
int fclose(FILE *stream);
int fflush(FILE *stream);
void setbuf(FILE *stream, char *buffer);
int setvbuf(FILE *stream, char *buffer, int mode, size_t words);

int printf(const char *format, ...);
int fprintf(FILE *stream, const char *format, ...);
int sprintf(char *text, const char *format, ...);
int snprintf(char *text, size_t words, const char *format, ...);
int vprintf(const char *format, __builtin_va_list arguments);
int vfprintf(FILE *stream, const char *format, __builtin_va_list arguments);
int vsprintf(char *text, const char *format, __builtin_va_list arguments);
int vsnprintf(char *text, size_t words, const char *format, __builtin_va_list arguments);

int scanf(const char *format, ...);
int fscanf(FILE *stream, const char *format, ...);
int sscanf(const char *text, const char *format, ...);
int vscanf(const char *format, __builtin_va_list arguments);
int vfscanf(FILE *stream, const char *format, __builtin_va_list arguments);
int vsscanf(const char *text, const char *format, __builtin_va_list arguments);

int fgetc(FILE *stream);
int getc(FILE *stream);
int getchar(void);
int ungetc(int c, FILE *stream);
char *fgets(char *text, int words, FILE *stream);
char *gets(char *text);
size_t fread(void *items, size_t words, size_t count, FILE *stream);

int fputc(int c, FILE *stream);
int putc(int c, FILE *stream);
int putchar(int c);
int fputs(const char *text, FILE *stream);
int puts(const char *text);
size_t fwrite(const void *items, size_t words, size_t count, FILE *stream);

int fseek(FILE *stream, long offset, int origin);
long ftell(FILE *stream);
void rewind(FILE *stream);
int fgetpos(FILE *stream, fpos_t *position);
int fsetpos(FILE *stream, const fpos_t *position);

void clearerr(FILE *stream);
int feof(FILE *stream);
int ferror(FILE *stream);
void perror(const char *prefix);

#endif
