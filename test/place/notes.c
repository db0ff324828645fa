// The compiler tells the linker how often each function accesses what, and which addresses escape.
// RUN: c2xx-cc -O2 -S %s -o - | FileCheck %s
int table[40], total, *kept;
void consume(const int *values);

// CHECK-DAG: spm.use _fill %0 30 rw{{$}}
// CHECK-DAG: spm.use _fill _table 30 r{{$}}
void fill(int *out) {
  for (int i = 0; i < 30; i++)
    out[i] = table[i] + i;
}

// CHECK-DAG: spm.call _repeat _consume 200
// CHECK-DAG: spm.pass _repeat _table _consume 0 200
void repeat(void) {
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 20; j++)
      consume(table + j);
}

// CHECK-DAG: spm.use _keep _total 0 re
void keep(void) {
  kept = &total;
}

// CHECK-DAG: spm.address 768
void poke(void) {
  *(int *)0x300 = 1;
}
