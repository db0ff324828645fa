/* Answers each line of text_campaign.py: a letter, a blank, and what to convert. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    } else {
      print_number(line[0], operands);
    }
  }
}
