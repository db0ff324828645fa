// A program may define names of the library, even as other things, and still use their neighbours.
// RUN: %run-all-levels -w %s | FileCheck --match-full-lines %s
int printf(const char *format, ...);
int puts(const char *text);
int atexit(void (*function)(void));
void *memmove(void *to, const void *from, unsigned words);
float sinf(float x);

int time = 5, cos = 6;
static int calls;

int abort(int x) {
  return x + 1;
}

int putchar(int c) {
  return calls += c;
}

int fputc(int c) {
  return calls += c;
}

void *memcpy(void) {
  calls++;
  return 0;
}

float sin(float x) {
  return 2 * sinf(x);
}

static void last(void) {
  puts("end");
}

int main(void) {
  char text[] = "abc";
  atexit(last);
  memmove(text, text + 1, 3);
  printf("%s %d %d %d %d\n", text, abort(time), cos, (int)(100 * sin(1)), calls);
  // CHECK:      bc 6 6 168 0
  // CHECK-NEXT: end
}
