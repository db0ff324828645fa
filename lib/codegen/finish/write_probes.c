/* The notes that tie a function's branch instructions to the source, for a profile to come; and
 * that hand an earlier profile on to placement. Conditional branches go by their number. */
#include "write.h"

#include "c2xx/notes.h"

static void write_tallies(struct writer *w, const struct function *fn, enum note_kind kind,
                          unsigned number, const struct tally *first) {
  for (const struct tally *tally = first; tally; tally = tally->next)
    note_write(w->notes, &(struct note){kind, fn->symbol->name, tally->counter, .number = number,
                                        .count = tally->times});
}

static void write_branch(struct writer *w, const struct function *fn, unsigned number,
                         const struct way *ways) {
  write_tallies(w, fn, NOTE_TAKEN, number, ways[0].tallies);
  write_tallies(w, fn, NOTE_NOT_TAKEN, number, ways[1].tallies);
  if (fn->is_measured && ways[0].share + ways[1].share > 0)
    note_write(w->notes, &(struct note){NOTE_SHARE, fn->symbol->name, .number = number,
                                        .count = ways[0].share / (ways[0].share + ways[1].share)});
}

/* With `w` NULL, it only counts them. */
static unsigned write_branches(struct writer *w, const struct function *fn) {
  unsigned count = 0;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (w && insn->ways)
        write_branch(w, fn, count, insn->ways);
      count += insn->op == PSEUDO_SPIN || (insn->op < ISA_OP_COUNT && isa_is_conditional(insn->op));
    }
  }
  return count;
}

static void write_tables(struct writer *w, const struct function *fn) {
  unsigned word = 0;
  FOR_EACH (struct block, block, fn->blocks) {
    const GArray *cases = block->last ? block->last->cases : NULL;
    for (unsigned i = 0; cases && i < cases->len; i++)
      write_tallies(w, fn, NOTE_TABLED, word++,
                    g_array_index(cases, struct switch_case, i).tallies);
  }
}

void write_probes(struct writer *w, const struct function *fn) {
  const char *name = fn->symbol->name;
  if (!fn->source_id)
    return;
  note_write(w->notes,
             &(struct note){NOTE_SOURCE, name, fn->source_id, .number = write_branches(NULL, fn)});
  if (fn->pace != 1)
    note_write(w->notes, &(struct note){NOTE_PACE, name, .count = fn->pace});
  if (fn->is_measured)
    note_write(w->notes, &(struct note){NOTE_MEASURED, name, .count = fn->frequency});
  write_branches(w, fn);
  write_tables(w, fn);
}
