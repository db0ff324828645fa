// --verify lists each function with its result, and leaves the code as it is.
// RUN: c2xx-cc -O2 -S %s -o %t.plain.asm
// RUN: c2xx-cc -O2 -S %s -o %t.asm --verify
// RUN: cmp %t.plain.asm %t.asm
// RUN: c2xx-cc -O2 -c %s -o %t.obj --verify=%t.json
// RUN: FileCheck %s < %t.json
// RUN: c2xx-cc -O4 -Ospace %s -o %t.out --verify=%t.json
// RUN: FileCheck %s --check-prefix=LINKED < %t.json

// A build that fails leaves the report alone.
// RUN: not c2xx-cc -O2 -c %s -Dsum=+ -o %t.obj --verify=%t.json
// RUN: FileCheck %s --check-prefix=LINKED < %t.json

volatile int port;

long sum(const int *a, const int *b, int count) {
  long total = 0;
  while (count-- > 0)
    total += (long)*a++ * *b++;
  return total;
}

int main(void) {
  static int samples[4];
  for (int i = 0; i < 4; i++)
    samples[i] = port;
  return (int)sum(samples, samples, port);
}

// CHECK:      "functions": [
// CHECK:      "name": "_sum",
// CHECK-NEXT: "result": "proved"
// CHECK:      "name": "_main",
// CHECK-NEXT: "result": "proved"

// LINKED:      "name": "_main",
// LINKED-NEXT: "result": "proved"
