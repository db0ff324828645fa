/* Address-register allocation, by priority (Chow and Hennessy). A variable gets a register for its
 * whole life if that saves more than it costs. Pointers that get none are loaded where they are
 * used (pointers.c), so at each such place one register is left over. */
#include "liveness.h"

#include <math.h>

struct candidate {
  struct variable *variable;
  double gain;
};

struct allocator {
  struct function *fn;
  struct liveness *live;
  unsigned usable, used;
  uint8_t *busy;          /* by position */
  struct insn **indirect; /* by position: the instruction there, if it goes through a pointer */
};

unsigned usable_registers(const struct function *fn) {
  bool needs_cursor = !fn->static_frame;
  FOR_EACH (struct variable, variable, fn->variables)
    needs_cursor |= !variable->is_static;
  unsigned usable =
      CALLER_SAVED | (needs_cursor || fn->has_fixed_frame ? REGISTER_VARIABLES : CALLEE_SAVED);
  if (fn->has_fixed_frame)
    usable &= ~(1u << FRAME_CURSOR);
  if (has_variable_strides(fn))
    usable &= ~(1u << FRAME_POINTER | needs_cursor << fn->frame_register);
  return usable & ~fn->reserved_registers;
}

struct saving {
  double words, cycles;
};

static struct saving saving_of_move(const struct insn *move, bool is_destination) {
  const struct operand *other = is_destination ? &move->operand : &move->destination;
  double sum = move->constant.value != 0;
  if (other->kind == OPERAND_VARIABLE && operand_equal(&move->operand, &move->destination))
    return (struct saving){1.25, 1.25}; /* a step, which is counted from both sides */
  if (other->kind == OPERAND_CONSTANT)
    return (struct saving){0.3, 0.1};
  if (is_temporary(other) && !sum) /* would be coalesced */
    return is_destination ? (struct saving){-1, -2} : (struct saving){-1, -1};
  return (struct saving){1 + sum, sum + !is_destination};
}

static struct saving saving_of(const struct reference *it, const struct reference *before) {
  const struct insn *insn = it->insn;
  if (it->is_pointer) {
    bool is_loaded = before && before->is_pointer && before->insn->block == insn->block;
    for (const struct insn *between = insn; is_loaded && between != before->insn;
         between = between->prev)
      is_loaded = !(insn_registers_written(between) & CALLER_SAVED);
    return is_loaded ? (struct saving){0.05, 0.1} : (struct saving){1.2, 2.2};
  }
  if (insn->op == ISA_BANZ || insn->op == PSEUDO_ADD_STRIDE)
    return (struct saving){2.75, 2.75};
  if (insn->op == PSEUDO_MOVE)
    return saving_of_move(insn, it->writes);
  return it->writes ? (struct saving){-1, -2} : (struct saving){-1, -1};
}

static double gain_of(const struct allocator *a, const struct variable *variable) {
  const GArray *references = a->live->references[variable->id];
  bool is_address = false, steps = false;
  double gain = variable->is_argument ? -code_cost(a->fn, entry_block(a->fn), 1, 2) : 0;
  for (unsigned i = 0; i < references->len; i++) {
    const struct reference *it = &g_array_index(references, struct reference, i);
    struct saving saving = saving_of(it, i ? it - 1 : NULL);
    gain += code_cost(a->fn, it->insn->block, saving.words, saving.cycles);
    is_address |= it->is_pointer || it->insn->op == ISA_BANZ;
    steps |= it->insn->op == PSEUDO_MOVE && it->insn->constant.value;
  }
  /* A plain number often stays in ACC, which these figures do not see. One that steps may still be
   * worth the register of a pointer that it feeds. */
  return is_address ? gain : steps ? MIN(gain, 0) : -INFINITY;
}

static bool needs_spare(const struct operand *operand, const struct variable *allocated) {
  return operand->kind == OPERAND_POINTER && operand->variable != allocated &&
         operand->variable->reg == NO_REGISTER;
}

static unsigned free_registers(const struct allocator *a, const struct variable *variable) {
  const GArray *ranges = word_ranges(a->live, variable, 0);
  unsigned available = a->usable;
  for (unsigned i = 0; i < ranges->len && available; i++) {
    struct range range = g_array_index(ranges, struct range, i);
    for (unsigned position = range.start; position < range.end && available; position++) {
      unsigned here = a->usable & ~a->busy[position];
      const struct insn *insn = a->indirect[position];
      if (insn && is_power_of_two(here) &&
          (needs_spare(&insn->operand, variable) || needs_spare(&insn->destination, variable)))
        return 0;
      available &= here;
    }
  }
  return available;
}

/* As a set: the register of the variable on the other side of a move. */
static unsigned partner_register(const struct reference *it) {
  const struct operand *other = it->writes ? &it->insn->operand : &it->insn->destination;
  bool has_one = it->insn->op == PSEUDO_MOVE && !it->is_pointer && is_temporary(other) &&
                 other->variable->reg != NO_REGISTER;
  return has_one ? 1u << other->variable->reg : 0;
}

static unsigned related_registers(const struct allocator *a, const struct variable *variable) {
  const GArray *references = a->live->references[variable->id];
  unsigned related = 0;
  for (unsigned i = 0; i < references->len; i++)
    related |= partner_register(&g_array_index(references, struct reference, i));
  return related;
}

/* The moves that vanish if the variable gets one of `registers`. */
static double worth_of_sharing(const struct allocator *a, const struct variable *variable,
                               unsigned registers) {
  const GArray *references = a->live->references[variable->id];
  double worth = 0;
  for (unsigned i = 0; i < references->len; i++) {
    const struct reference *it = &g_array_index(references, struct reference, i);
    worth += partner_register(it) & registers ? code_cost(a->fn, it->insn->block, 2, 3) : 0;
  }
  return worth;
}

static int choose_register(const struct allocator *a, const struct candidate *candidate) {
  const struct function *fn = a->fn;
  unsigned available = free_registers(a, candidate->variable);
  unsigned related = available & related_registers(a, candidate->variable);
  unsigned costless = fn->is_handler ? UINT8_MAX : CALLER_SAVED | a->used;
  unsigned spare_cursor = 1u << FRAME_CURSOR; /* which a leaf would like for its frame */
  double gain = candidate->gain + (related ? worth_of_sharing(a, candidate->variable, related) : 0);
  unsigned choices[] = {related, available & CALLER_SAVED & ~spare_cursor,
                        available & costless & ~spare_cursor, available & costless,
                        gain > code_cost(fn, entry_block(fn), 2, 3) ? available : 0};
  for (unsigned i = 0; gain > 0 && i < G_N_ELEMENTS(choices); i++) {
    if (choices[i])
      return (int)g_bit_storage(choices[i]) - 1;
  }
  return NO_REGISTER;
}

static void assign(struct allocator *a, struct variable *variable, int reg) {
  const GArray *ranges = word_ranges(a->live, variable, 0);
  variable->reg = reg;
  a->used |= 1u << reg;
  for (unsigned i = 0; i < ranges->len; i++) {
    struct range range = g_array_index(ranges, struct range, i);
    for (unsigned position = range.start; position < range.end; position++)
      a->busy[position] |= 1u << reg;
  }
}

static void survey(struct allocator *a) {
  FOR_EACH (struct block, block, a->fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      a->busy[insn->position + 1] = insn_registers_written(insn);
      a->used |= insn_registers_written(insn);
      if (insn->operand.kind == OPERAND_POINTER || insn->destination.kind == OPERAND_POINTER)
        a->indirect[insn->position] = insn;
    }
  }
}

static int most_gain_first(gconstpointer a, gconstpointer b) {
  double x = ((const struct candidate *)a)->gain, y = ((const struct candidate *)b)->gain;
  return order_of(y, x);
}

/* A pointer that cannot keep a register across calls may still have one in a loop that makes none.
 */
static void copy_pointers_into(struct function *fn, const struct loop *loop) {
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct block, block, loop->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      struct reference references[MAX_REFERENCES];
      for (unsigned i = references_of(insn, references); i-- > 0;) {
        if (references[i].writes)
          g_hash_table_insert(copies, references[i].variable, references[i].variable);
      }
    }
  }
  struct cursor before = cursor_at_end(fn, loop->preheader);
  FOR_EACH (struct block, block, loop->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      for (struct operand *it = &insn->operand; it;
           it = it == &insn->operand ? &insn->destination : NULL) {
        if (it->kind == OPERAND_POINTER && !g_hash_table_contains(copies, it->variable)) {
          struct variable *copy = variable_new(fn, 1);
          emit_move(&before, variable_operand(copy), variable_operand(it->variable), 1);
          g_hash_table_insert(copies, it->variable, copy);
        }
        if (it->kind == OPERAND_POINTER)
          it->variable = g_hash_table_lookup(copies, it->variable);
      }
    }
  }
}

static bool loses_registers(const GPtrArray *blocks) {
  FOR_EACH (struct block, block, blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn_is_call(insn) && insn_registers_written(insn))
        return true;
    }
  }
  return false;
}

static void split_around_loops(struct function *fn) {
  FOR_EACH (struct loop, loop, fn->loops) {
    if (loop->preheader && !loses_registers(loop->blocks) &&
        loses_registers(loop->parent ? loop->parent->blocks : fn->blocks))
      copy_pointers_into(fn, loop);
  }
}

void allocate_registers(struct function *fn) {
  if (!fn->optimizes)
    return;
  if (!fn->prefers_size)
    split_around_loops(fn);
  g_autoptr(liveness) live = liveness_new(fn);
  struct allocator a = {fn,
                        live,
                        usable_registers(fn),
                        0,
                        ARENA_ARRAY(live->arena, uint8_t, live->position_count),
                        ARENA_ARRAY(live->arena, struct insn *, live->position_count)};
  survey(&a);
  GArray *candidates = arena_array(live->arena, sizeof(struct candidate));
  FOR_EACH (struct variable, variable, fn->variables) {
    if (variable->words == 1 && live->references[variable->id])
      g_array_append_vals(candidates, &(struct candidate){variable, gain_of(&a, variable)}, 1);
  }
  g_array_sort(candidates, most_gain_first);
  for (unsigned i = 0; i < candidates->len; i++) {
    const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
    int reg = candidate->gain > 0 || related_registers(&a, candidate->variable)
                  ? choose_register(&a, candidate)
                  : NO_REGISTER;
    if (reg != NO_REGISTER)
      assign(&a, candidate->variable, reg);
  }
}
