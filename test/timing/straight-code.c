// The bound of straight code is exact, with wait states and with conflicts in SARAM.
// RUN: %compare --tight _mix=1 -- -O0 --device=flat %s
// RUN: %compare --tight _mix=1 -- -O2 --device=lf2407a %s
// RUN: %compare --tight _mix=1 -- -O2 --device=ezdsp2407 %s
// RUN: %compare --tight _mix=1 -- -O2 --device=ezdsp2407 --spm=static --spm-pin=mix,line@SARAM %s
// RUN: %compare --tight _mix=1 -- -O4 -Ospace --device=ezdsp2407 %s
struct line {
  int words[40];
};
struct line line, copy;
static const __flash int gains[] = {3, 5, 7, 9};
volatile int pick;

__attribute__((noinline)) long mix(const struct line *from, int scale) {
  copy = *from;
  return (long)from->words[3] * scale + gains[pick & 3];
}

int main(void) {
  return mix(&line, pick) != 3;
}
