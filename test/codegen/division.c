// A long by a word is two runs of SUBC for time. For space it is a call of the short helper, unless
// the file needs the general one anyway.
// RUN: c2xx-cc -S %s -o - | FileCheck %s --check-prefix=TIME
// RUN: c2xx-cc -Ospace -S %s -o - | FileCheck %s --check-prefix=SPACE
// RUN: c2xx-cc -Ospace -DGENERAL -S %s -o - | FileCheck %s --check-prefix=GENERAL
long by_word(long x, int y) {
  return x / y;
}
// TIME-NOT:     L$$DIV
// TIME-COUNT-2: SUBC
// SPACE:        {{CALL|B}} L$$DIVSW
// GENERAL-NOT:  L$$DIVSW

#ifdef GENERAL
long by_long(long x, long y) {
  return x / y;
}
#endif
