/* Phis become moves at the end of each predecessor, which has no other successor. The moves of one
 * edge happen at once, so a phi that is still to be read is written last, or saved first. */
#include "select.h"

struct pending {
  struct node *phi;
  struct operand from;
};

static bool is_read(const GArray *moves, const struct variable *variable) {
  for (unsigned i = 0; i < moves->len; i++) {
    if (g_array_index(moves, struct pending, i).from.variable == variable)
      return true;
  }
  return false;
}

static void break_cycle(struct selector *s, GArray *moves) {
  struct operand from = g_array_index(moves, struct pending, 0).from;
  struct operand saved = variable_operand(variable_new(s->fn, from.variable->words));
  emit_move(&s->at, saved, from, from.variable->words);
  for (unsigned i = 0; i < moves->len; i++) {
    struct pending *move = &g_array_index(moves, struct pending, i);
    if (move->from.variable == from.variable)
      move->from = saved;
  }
}

static void emit_in_order(struct selector *s, GArray *moves) {
  while (moves->len) {
    unsigned before = moves->len;
    for (unsigned i = 0; i < moves->len; i++) {
      struct pending move = g_array_index(moves, struct pending, i);
      if (is_read(moves, variable_of(s, move.phi)))
        continue;
      emit_move(&s->at, leaf_operand(s, move.phi), move.from, move.phi->words);
      g_array_remove_index(moves, i--);
    }
    if (moves->len == before)
      break_cycle(s, moves);
  }
}

void select_phi_moves(struct selector *s, struct block *from) {
  struct block *to = successor(from, 0);
  if (to->first_node->op != OP_PHI)
    return;
  unsigned index = predecessor_index(to, from);
  g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(struct pending));
  for (struct node *phi = to->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *value = arg(phi, index);
    if (value->block && value != phi)
      g_array_append_vals(moves, &(struct pending){phi, leaf_operand(s, value)}, 1);
  }
  emit_in_order(s, moves);
  for (struct node *phi = to->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *value = arg(phi, index);
    if (!value->block && value->op != OP_UNDEFINED)
      select_store(s, value, leaf_operand(s, phi));
  }
}
