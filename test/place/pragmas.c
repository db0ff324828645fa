// What a pragma has given a section stays there; the rest moves, under its name in C.
// RUN: %measure %s -O1 -- --spm=static | FileCheck %s
// CHECK: prediction: within 5%
// CHECK: apart: stays in EXTERNAL_PROGRAM it has a section of its own
// CHECK: factors: moved to
// CHECK: free_array: moved to
// CHECK: grouped: stays in EXTERNAL_DATA it has a section of its own
// CHECK: main: moved to SARAM
// CHECK: named: stays in EXTERNAL_DATA it has a section of its own
int free_array[140];
const int factors[4] = {3, 1, 4, 1};

#pragma DATA_SECTION(named, "mine")
int named[140];

#pragma section rwdata = "group"
int grouped[140];
#pragma section

#pragma CODE_SECTION(apart, "far")
void apart(int i) {
  grouped[i] += named[i] + free_array[i];
}

int main(void) {
  for (int i = 0; i < 140; i++) {
    named[i] = grouped[i] = 0;
    free_array[i] = factors[i & 3];
    apart(i);
  }
  return grouped[138] != 4;
}
