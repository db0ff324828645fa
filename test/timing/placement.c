// Placement for the worst case: the handler's long path is rare, and a profile never sees it.
// DEFINE: %{cc} = c2xx-cc --device=ezdsp2407 %s -o %t.out --spm-size=200
// DEFINE: %{bound} = grep -A3 '"_c_int2",' | sed -n 's/.*"worst_cycles": \(.*\),/\1/p' | tail -1
// RUN: %{cc} && c2xx-sim %t.out --profile=%t.prof
// RUN: %{cc} --spm=static --profile-use=%t.prof --timing-report=%t.json && cat %t.json | %{bound} > %t.profiled
// RUN: %{cc} --spm=static --profile-use=%t.prof --spm-goal=wcet --timing-report=%t.json --spm-report=%t.html
// RUN: cat %t.json | %{bound} > %t.worst && c2xx-sim --check=all %t.out
// RUN: test $(($(cat %t.worst) * 3 / 2)) -lt $(cat %t.profiled)
// RUN: grep "<h1>Timing report" %t.html

// A deadline is a constraint, and is met if a placement can meet it.
// RUN: %{cc} --spm=static --profile-use=%t.prof --deadline=c_int2:$(($(cat %t.worst) * 5 / 4))
// RUN: %{cc} --spm=overlay --deadline=c_int2:$(($(cat %t.worst) * 5 / 4)) && c2xx-sim %t.out
// RUN: not %{cc} --spm=static --deadline=c_int2:$(($(cat %t.worst) / 2))
int history[40], limits[40], work[150];
volatile int fault, other_fault, port;

__attribute__((noinline)) void record(void) {
  for (int i = 0; i < 40; i++)
    port = history[i] ^ history[39 - i];
}

__attribute__((noinline)) void trim(void) {
  for (int i = 0; i < 36; i++)
    port = limits[i] | limits[39 - i];
}

interrupt void c_int2(void) {
  if (fault)
    record();
  else if (other_fault)
    trim();
}

int main(void) {
  for (int round = 0; round < 20; round++)
    for (int i = 0; i < 150; i++)
      work[i] += work[149 - i] ^ port;
  return 0;
}
