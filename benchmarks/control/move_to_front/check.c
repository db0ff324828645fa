#include "kernel.h"

const uint32_t bench_expected = 0x973DACA0;

void bench_run(void) {
  static struct node nodes[9];
  for (int i = 0; i < COUNT(nodes); i++) {
    nodes[i].next = &nodes[(i + 1) % COUNT(nodes)];
    nodes[i].next->previous = &nodes[i];
  }
  for (int i = 0; i < 12; i++)
    kernel(hide(nodes), hide(&nodes[1 + any_unsigned(3)]));
  for (int i = 0; i < COUNT(nodes); i++) {
    bench_digest((uint16_t)(nodes[i].next - nodes));
    bench_digest((uint16_t)(nodes[i].previous - nodes));
  }
}
