/* Answers each line of text_campaign.py: a letter, a blank, and what to convert. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static union {
  float value;
  unsigned long bits;
} number;

static void print_number(char kind, char *operands) {
  char *format;
  unsigned long long bits = strtoull(operands, &format, 16);
  number.bits = (unsigned long)bits;
  int length = kind == 'f'   ? printf(format, number.value)
               : kind == '1' ? printf(format, (unsigned)bits)
               : kind == '2' ? printf(format, (unsigned long)bits)
                             : printf(format, bits);
  printf(" %d\n", length);
}

static void scan(char kind, char *format) {
  char text[64] = "", *input = strchr(format, '|');
  int count = -1;
  *input++ = '\0';
  number.bits = 0;
  int result = sscanf(input, format, kind == 'n' ? (void *)&number : text, &count);
  if (kind == 'n')
    sprintf(text, "%lx", number.bits);
  printf("%d %d %s\n", result, count, text);
}

static void print_date(const char *operands) {
  char text[120], *format;
  time_t when = strtoul(operands, &format, 16);
  struct tm *date = gmtime(&when);
  strftime(text, sizeof text, format, date);
  printf("%s %lx\n", text, mktime(date));
}

int main(void) {
  static char line[300];
  while (fgets(line, sizeof line, stdin)) {
    char *operands = line + 2, *end;
    line[strcspn(line, "\n")] = '\0';
    if (line[0] == 's') {
      number.value = strtof(operands, &end);
      printf("%lx %d\n", number.bits, end - operands);
    } else if (line[0] == 'l' || line[0] == 'u') {
      int base = (int)strtol(operands, &operands, 10);
      errno = 0;
      unsigned long long value =
          line[0] == 'l' ? strtoll(operands, &end, base) : strtoull(operands, &end, base);
      printf("%llx %d %d\n", value, end - operands, errno == ERANGE);
    } else if (line[0] == 'n' || line[0] == 't') {
      scan(line[0], operands);
    } else if (line[0] == 'd') {
      print_date(operands);
    } else {
      print_number(line[0], operands);
    }
  }
}
