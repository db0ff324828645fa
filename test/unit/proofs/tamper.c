/* Linked into a copy of c2xx-cc, in place of its last pass. It takes each instruction out of the
 * final code in turn, and fails unless the check of every compilation objects to nearly all. A few
 * may do nothing that shows, such as a SETC that a later change has left without a user. */
#include "insn.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_INSTRUCTIONS = 100, LEAST_PERCENT = 90 };

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __real_verify_module(struct module *module);
void __wrap_verify_module(struct module *module);

static bool is_missed(struct module *module, struct insn *insn) {
  pid_t child = fork();
  if (!child) {
    close(STDERR_FILENO);
    insn_remove(insn);
    __real_verify_module(module);
    _exit(EXIT_SUCCESS);
  }
  int status = 0;
  waitpid(child, &status, 0);
  g_assert_true(WIFEXITED(status));
  return WEXITSTATUS(status) == EXIT_INTERNAL_ERROR;
}

void __wrap_verify_module(struct module *module) {
  unsigned count = 0, missed = 0;
  __real_verify_module(module);
  FOR_EACH (struct function, fn, module->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      FOR_LIST (struct insn, insn, block->first) {
        if (insn->op == PSEUDO_ASM && !*insn->text)
          continue;
        count++;
        if (is_missed(module, insn))
          missed++;
        else
          fprintf(stderr, "%s does without a %s\n", fn->symbol->name, insn_name(insn->op));
      }
    }
  }
  fprintf(stderr, "%u of %u instructions are missed\n", missed, count);
  _exit(count < LEAST_INSTRUCTIONS || missed * 100 < count * LEAST_PERCENT);
}
/* NOLINTEND(bugprone-reserved-identifier) */
