// One word has plain and volatile accesses in one block, and the check tells them apart.
// RUN: c2xx-cc -O0 -S %s -o %t.asm --verify=- | FileCheck %s
// RUN: c2xx-cc -O0 --legacy -S %s -o %t.asm --verify=- | FileCheck %s
// CHECK: "result": "proved"
struct fields {
  long first : 23, second : 9;
  int rest[3];
};

volatile struct fields shared;

void publish(int value) {
  struct fields local = {15};
  local.rest[1] = value;
  shared = local;
}
