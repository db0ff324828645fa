// Streams reach files below the simulator's folder, and the console.
// RUN: rm -rf %t && mkdir %t && c2xx-cc --device=flat %s -o %t.out
// RUN: printf '12 apples\nrest\n' | c2xx-sim --check=all --files=%t %t.out >%t.stdout 2>%t.stderr
// RUN: FileCheck --match-full-lines %s <%t.stdout
// RUN: FileCheck --match-full-lines --check-prefix=ERRORS %s <%t.stderr
// RUN: ls %t | FileCheck --check-prefix=LEFT --implicit-check-not={{.}} %s
// RUN: FileCheck --check-prefix=LOG %s <%t/log.txt
#include "Inputs/expect.h"

#include <errno.h>

static char line[20];

static void text_file(void) {
  FILE *file = fopen("a.txt", "w");
  EXPECT(fprintf(file, "one %d\n", 1) == 6 && fgetc(file) == EOF && ferror(file));
  EXPECT(fclose(file) == 0 && rename("a.txt", "b.txt") == 0 && !fopen("b.txt", "wx"));
  file = fopen("b.txt", "a+");
  EXPECT(fputs("two", file) >= 0 && ftell(file) == 9);
  rewind(file);
  EXPECT_TEXT(fgets(line, sizeof line, file), "one 1\n");
  EXPECT(getc(file) == 't' && ungetc('T', file) == 'T' && ftell(file) == 6);
  EXPECT_TEXT(fgets(line, 3, file), "Tw");
  EXPECT(!strcmp(fgets(line, 9, file), "o") && feof(file) && !fgets(line, 9, file));
  EXPECT(fseek(file, -2, SEEK_END) == 0 && !feof(file) && fgetc(file) == 'w');
  EXPECT(fclose(file) == 0 && remove("b.txt") == 0 && remove("b.txt") != 0);
}

// A binary stream keeps all 16 bits.
static void binary_file(void) {
  long out[3] = {-1, 0x12345678, 3}, in[4];
  fpos_t second;
  FILE *file = tmpfile();
  EXPECT(fwrite(out, 2, 1, file) == 1 && fgetpos(file, &second) == 0);
  EXPECT(fwrite(out + 1, 2, 2, file) == 2 && fsetpos(file, &second) == 0);
  EXPECT(fread(in, 2, 4, file) == 2 && in[0] == out[1] && in[1] == 3 && feof(file));
  fclose(file);
}

// scanf looks ahead, and still leaves the user a character to push back.
static void push_back(void) {
  int number;
  FILE *file = tmpfile();
  fputs("12;", file);
  rewind(file);
  EXPECT(fscanf(file, "%d", &number) == 1 && ungetc('x', file) == 'x' && ftell(file) == 1);
  EXPECT_TEXT(fgets(line, sizeof line, file), "x;");
  fclose(file);
}

static void too_many(void) {
  FILE *files[FOPEN_MAX];
  int count = 0;
  while ((files[count] = tmpfile()))
    count++;
  EXPECT(count == FOPEN_MAX - 3);
  while (count > 0)
    fclose(files[--count]);
}

int main(void) {
  text_file();
  binary_file();
  push_back();
  too_many();
  EXPECT(!fopen("../outside", "w") && errno == EACCES);
  EXPECT(!fopen("absent", "r") && errno == ENOENT);
  perror("absent"); // ERRORS: absent: No such file

  int count;
  EXPECT(scanf("%d %s", &count, line) == 2 && getchar() == '\n');
  printf("%s: %d\n", line, count); // CHECK: apples: 12
  puts(gets(line));                // CHECK-NEXT: rest
  EXPECT(getchar() == EOF);

  EXPECT(freopen("log.txt", "w", stdout)); // LEFT: log.txt
  puts("redirected");                      // LOG: redirected
}
