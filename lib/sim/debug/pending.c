/* Stands in until the debugger and lib/hex land. */
#include "debug/debugger.h"
#include "debug/vcd.h"
int debugger_run(const struct setup *setup) {
  diag_error(setup->diag, NOWHERE, "the debugger has not landed");
  return 1;
}
struct vcd *vcd_new(struct arena *a, struct machine *m, struct board *b, const GPtrArray *n) {
  (void)a, (void)b, (void)n;
  diag_error(m->diag, NOWHERE, "--vcd has not landed");
  return NULL;
}
void vcd_start(struct vcd *v, FILE *s) {
  (void)v, (void)s;
}
void vcd_finish(struct vcd *v) {
  (void)v;
}
