/* asm() that leaves PM or OVM set. Compiled code counts on both being 0: with another PM every
 * product is shifted, and with OVM sums saturate, those of addresses too. */
#include "parse/lint.h"

#include "c2xx/inline_asm.h"

/* Adjacent asm() statements, between which no compiled code comes. */
struct run {
  struct parser *parser;
  GString *text;
  const struct stmt *last;
};

static void end_run(struct run *run) {
  struct asm_summary summary = inline_asm_summarize(run->text->str);
  if (summary.leaves_product_shift)
    WARN(run->parser, WARN_ASM_MODE, run->last->token,
         "asm() leaves PM changed, which shifts the products of the C that follows; end it with "
         "SPM 0");
  if (summary.leaves_saturation)
    WARN(run->parser, WARN_ASM_MODE, run->last->token,
         "asm() leaves OVM set, which saturates the sums of the C that follows; end it with "
         "CLRC OVM, or use __sadd() and its kin");
  g_string_truncate(run->text, 0);
}

static bool extend_run(const struct stmt *stmt, void *data) {
  struct run *run = data;
  bool runs_once =
      stmt->kind == STMT_DO && stmt->value->kind == EXPR_INTEGER && !stmt->value->integer;
  if (stmt->kind == STMT_ASM)
    g_string_append_printf(run->text, "%s\n", (run->last = stmt)->text);
  else if (stmt->kind != STMT_BLOCK && !runs_once && run->text->len)
    end_run(run);
  return false;
}

void check_asm_modes(struct parser *p, const struct stmt *body) {
  g_autoptr(GString) text = g_string_new("");
  struct run run = {p, text, body};
  stmt_search(body, &(struct search){.on_stmt = extend_run, .data = &run});
  end_run(&run);
}
