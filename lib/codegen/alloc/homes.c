/* A global is as cheap to reach as a variable of the frame, or cheaper. So a variable that is only
 * ever a copy of another word, its home, need not exist: its readers go there instead.
 * Leaves:  the stores to such variables, which are now dead. */
#include "contents.h"

static unsigned place_of(const struct operand *temporary) {
  return temporary->variable->id * MAX_VARIABLE_WORDS + temporary->offset;
}

/* Other globals may need an LDP for each access. */
static bool is_near_global(const struct operand *operand) {
  const struct symbol *symbol = operand->kind == OPERAND_DIRECT ? operand->symbol : NULL;
  return symbol && symbol->kind == SYMBOL_VARIABLE && symbol->is_defined && !symbol->section &&
         !symbol->is_weak && symbol->size_words <= ISA_PAGE_WORDS && is_trackable(operand);
}

/* Whether `store` writes just what the instruction before it has read. */
static bool ends_move(const struct insn *store) {
  const struct insn *load = store ? store->prev : NULL;
  if (!load || load->shift || store->shift || insn_is_repeated(load))
    return false;
  return store->op == ISA_POPD   ? load->op == ISA_PSHD
         : store->op == ISA_SACL ? load->op == ISA_LACL || load->op == ISA_LACC
                                 : store->op == PSEUDO_STORE_LONG && load->op == PSEUDO_LOAD_LONG;
}

static const struct operand *home_of(const struct contents *homes, struct operand temporary) {
  for (unsigned i = 0; i < homes->count; i++) {
    if (homes->copies[i].place == place_of(&temporary))
      return &homes->copies[i].word;
  }
  return NULL;
}

static void learn_from_move(struct contents *homes, struct operand from, struct operand to) {
  if (is_temporary(&from) && is_near_global(&to)) {
    contents_learn(homes, to, place_of(&from));
  } else if (is_temporary(&to) && (is_temporary(&from) || is_near_global(&from))) {
    const struct operand *older = is_temporary(&from) ? home_of(homes, from) : NULL;
    contents_learn(homes, older ? *older : from, place_of(&to));
  }
}

static bool writes_place(const struct insn *insn, unsigned place) {
  return is_temporary(&insn->operand) && insn_writes(insn) & ISA_RES_MEM &&
         place - place_of(&insn->operand) < insn_access_words(insn);
}

static void follow(G_GNUC_UNUSED const struct function *fn, struct contents *homes,
                   const struct insn *insn) {
  for (unsigned i = homes->count; i-- > 0;) {
    if (writes_place(insn, homes->copies[i].place) || may_change_word(insn, &homes->copies[i].word))
      contents_forget(homes, i);
  }
  unsigned words = insn_access_words(insn);
  if (!ends_move(insn) || operands_may_overlap(&insn->prev->operand, words, &insn->operand, words))
    return;
  for (int word = 0; word < (int)words; word++)
    learn_from_move(homes, operand_plus(insn->prev->operand, word),
                    operand_plus(insn->operand, word));
}

static bool reads_variable(const struct insn *insn) {
  return insn->operand.kind == OPERAND_POINTER ||
         (is_temporary(&insn->operand) && insn_reads(insn) & ISA_RES_MEM);
}

/* Where `insn` could read instead, or NULL. */
static const struct operand *other_source(const struct contents *homes, const struct insn *insn) {
  if (!is_temporary(&insn->operand) || insn_writes(insn) & ISA_RES_MEM)
    return NULL;
  const struct operand *home = home_of(homes, insn->operand);
  struct operand high = operand_plus(insn->operand, 1);
  bool is_whole = home && (insn_access_words(insn) == 1 ||
                           contents_hold(homes, operand_plus(*home, 1), place_of(&high)));
  return is_whole ? home : NULL;
}

struct redirection {
  struct insn *insn;
  struct operand home;
};

/* A move that gives a variable its home does not keep it alive: ACC still has the value there. */
static void survey(const struct contents *homes, struct insn *insn, GArray *redirections,
                   bool *is_needed) {
  const struct operand *home = other_source(homes, insn);
  if (home)
    g_array_append_vals(redirections, &(struct redirection){insn, *home}, 1);
  else if (!(is_temporary(&insn->operand) && ends_move(insn->next) &&
             is_near_global(&insn->next->operand)))
    is_needed[insn->operand.variable->id] = true;
}

void read_from_homes(struct function *fn) {
  if (!fn->optimizes || fn->has_fence)
    return;
  g_autofree struct contents *at_ends = contents_analyze(fn, follow);
  g_autofree bool *is_needed = g_new0(bool, fn->variables->len);
  g_autoptr(GArray) redirections = g_array_new(FALSE, FALSE, sizeof(struct redirection));
  FOR_EACH (struct block, block, fn->blocks) {
    struct contents homes = contents_on_entry(at_ends, block);
    FOR_LIST (struct insn, insn, block->first) {
      if (reads_variable(insn))
        survey(&homes, insn, redirections, is_needed);
      follow(fn, &homes, insn);
    }
  }
  for (unsigned i = 0; i < redirections->len; i++) {
    const struct redirection *it = &g_array_index(redirections, struct redirection, i);
    if (!is_needed[it->insn->operand.variable->id])
      it->insn->operand = it->home;
  }
}
