// -g describes symbols and types as TI's COFF directives do.
// RUN: c2xx-cc -O0 -g -emit-llvm %s -o - | FileCheck %s

// CHECK:      .stag\09_node,48
// CHECK-NEXT: .member\09_next,0,24,8,16,_node
// CHECK-NEXT: .member\09_low,16,14,18,3
// CHECK-NEXT: .member\09_high,19,14,18,5
// CHECK-NEXT: .member\09_value,32,4,8,16
// CHECK-NEXT: .eos
struct node {
  struct node *next;
  unsigned low : 3, high : 5;
  int value;
};

// CHECK-DAG: !{!"_nodes", !"56,2,288,_node,6"}
struct node nodes[6];
// CHECK-DAG: !{!"_names", !"242,2,384,,6,4"}
char names[6][4];

// CHECK-DAG: !{!"_scale", !"37,2,0"}
// CHECK-DAG: !{!"_gain", !"6,9,32"}
long scale(float gain) {
  // CHECK-DAG: !{!"_copy", !"5,1,32"}
  long copy = gain;
  // CHECK-DAG: !DILocation(line: [[@LINE+1]],
  return copy;
}
