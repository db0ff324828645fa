/* Loops that are one repeated instruction: fills, copies, delay lines and sums. */
#include "loop.h"

enum { MIN_TURNS = 3, MIN_SPLIT_RUN = 32 };

/* Consecutive words, one access a turn. */
struct stream {
  struct affine address;
  bool descends;
};

/* All that a loop of one block does. */
struct body {
  struct node *store; /* or NULL */
  struct node *sum;   /* a phi, or NULL */
};

static bool read_stream(struct loop_job *job, struct node *access, unsigned words,
                        struct stream *out) {
  if (!affine_of(job, arg(access, 0), &out->address))
    return false;
  struct node *step = affine_step(job, &out->address);
  out->descends = is_number(step, -words);
  return out->descends || is_number(step, words);
}

static struct node *lowest_address(struct loop_job *job, const struct stream *stream) {
  return (stream->descends ? affine_end : affine_start)(job, &stream->address);
}

static bool is_own_load(const struct loop_job *job, const struct node *node) {
  return node->op == OP_LOAD && !is_invariant(job, node);
}

static bool is_small_object(const struct function *fn, struct node *address) {
  struct node *object = object_of(address);
  if (!object || (object->symbol && !object->symbol->is_defined))
    return false;
  unsigned words = object->symbol ? object->symbol->size_words : object->variable->words;
  return words && words <= max_repeat(fn);
}

static struct node *count_words(struct loop_job *job, unsigned words) {
  return build_k(&job->before, OP_ADD, build_k(&job->before, OP_MUL, job->last, words), words - 1);
}

/* Whether a count that may not fit one run is worth a loop of runs. */
static bool may_split(const struct loop_job *job) {
  return job->last->op != OP_CONST && prefers_speed(job->fn) &&
         max_repeat(job->fn) >= MIN_SPLIT_RUN;
}

/* The last index of the words that the loop goes through at `a` and `b`, if RPT can count them. A
 * count in memory must fit one run. */
static struct node *last_word(struct loop_job *job, unsigned words, struct node *a,
                              struct node *b) {
  struct function *fn = job->fn;
  struct node *last = job->last;
  bool fits = last->op == OP_CONST ? last->value + 1 >= MIN_TURNS &&
                                         is_worth_repeating(fn, (last->value + 1) * words)
                                   : (unsigned_max(last) + 1) * words <= max_repeat(fn) ||
                                         is_small_object(fn, a) || is_small_object(fn, b);
  return fits ? count_words(job, words) : NULL;
}

static bool replace_fill(struct loop_job *job, struct node *value, const struct stream *to) {
  struct builder *b = &job->before;
  unsigned words = value->words;
  struct node *word = words == 1 ? value : build_low(b, value), *start = lowest_address(job, to);
  struct node *last = last_word(job, words, start, start);
  if ((!last && !may_split(job)) || (words == 2 && word != build_high(b, value)))
    return false;
  NODE_ADD(b, OP_FILL, 0, start, word, last ? last : count_words(job, words))->value =
      last ? 0 : RUN_OF_ANY_LENGTH;
  return true;
}

/* Each word moves up by one, from the top down. */
static bool is_delay_line(const struct stream *to, const struct stream *from) {
  return to->descends && have_same_terms(&to->address, &from->address) &&
         (uint16_t)(to->address.constant - from->address.constant) == 1;
}

static bool replace_copy(struct loop_job *job, struct node *load, const struct stream *to) {
  struct builder *b = &job->before;
  struct stream from;
  if (!read_stream(job, load, load->words, &from) || from.descends != to->descends)
    return false;
  struct node *target = lowest_address(job, to), *source = lowest_address(job, &from);
  struct node *last = last_word(job, load->words, target, source);
  if (!last)
    return false;
  if (load->op == OP_LOAD_PROGRAM)
    return NODE_ADD(b, OP_MOVE_PROGRAM, 0, target, source, last);
  if (is_delay_line(to, &from) && claim_daram(job->fn, source))
    return NODE_ADD(b, OP_DELAY_LINE, 0, affine_start(job, &from.address), source, last);
  bool moves_down = !to->descends && have_same_terms(&to->address, &from.address) &&
                    (int16_t)(from.address.constant - to->address.constant) > 0;
  if (!(is_link_constant(target) || is_link_constant(source)) ||
      !(moves_down || are_distinct_objects(target, source)))
    return false;
  return NODE_ADD(b, OP_MOVE, 0, target, source, last);
}

static bool replace_store(struct loop_job *job, struct node *store) {
  struct node *value = arg(store, 1);
  struct stream to;
  if (!read_stream(job, store, value->words, &to))
    return false;
  if (is_invariant(job, value))
    return replace_fill(job, value, &to);
  return (value->op == OP_LOAD || value->op == OP_LOAD_PROGRAM) && replace_copy(job, value, &to);
}

/* What is added on each turn: a word of data, perhaps times a word of program memory. */
struct addend {
  enum reduction kind;
  struct node *load, *coefficient;
};

static bool read_addend(const struct loop_job *job, struct node *term, struct addend *out) {
  *out = (struct addend){term->op == OP_SEXT ? REDUCE_SIGNED : REDUCE_UNSIGNED, term, NULL};
  if (is_extension(term))
    out->load = arg(term, 0);
  if (term->op == OP_MULS || (term->op == OP_MUL && term->words == 1)) {
    unsigned data = arg(term, 1)->op == OP_LOAD;
    *out = (struct addend){REDUCE_PRODUCTS, arg(term, data), arg(term, 1 - data)};
    if (out->load == out->coefficient)
      *out = (struct addend){REDUCE_SQUARES, out->load, NULL};
  }
  return is_own_load(job, out->load) && out->load->words == 1 &&
         (!out->coefficient || out->coefficient->op == OP_LOAD_PROGRAM);
}

/* MAC reads its table upwards from a constant address. Returns that, having turned the data around
 * if that may be done. */
static struct node *ascending_table(struct loop_job *job, struct node *coefficient, bool may_turn,
                                    bool *turned) {
  struct stream table;
  if (!read_stream(job, coefficient, 1, &table))
    return NULL;
  struct node *start = lowest_address(job, &table);
  if (start->op != OP_SYMBOL)
    return NULL;
  *turned = table.descends && may_turn;
  if (!table.descends || may_turn)
    return start;
  return job->last->op == OP_CONST ? reversed_table(job->fn, start, job->last->value + 1) : NULL;
}

static bool delays_data(struct loop_job *job, struct node *store, const struct addend *addend,
                        const struct stream *data) {
  struct stream to;
  return addend->coefficient && arg(store, 1) == addend->load && read_stream(job, store, 1, &to) &&
         is_delay_line(&to, data) && claim_daram(job->fn, arg(store, 0));
}

/* Whether no turn reads for the sum what an earlier turn has stored. */
static bool reads_before(struct loop_job *job, struct node *store, const struct stream *data) {
  struct stream to;
  if (arg(store, 1)->words != 1 || !read_stream(job, store, 1, &to))
    return false;
  int ahead = (int16_t)(data->address.constant - to.address.constant);
  return (have_same_terms(&to.address, &data->address) &&
          (to.descends ? ahead <= 0 : ahead >= 0)) ||
         are_distinct_objects(lowest_address(job, &to), lowest_address(job, data));
}

static bool comes_before(const struct node *first, const struct node *second) {
  while (first && first != second)
    first = first->next;
  return first;
}

static bool replace_sum(struct loop_job *job, struct node *phi, struct node *store) {
  struct builder *b = &job->before;
  struct node *next = arg(phi, job->back), *table = constant_node(job->fn, 1, 0);
  struct addend addend;
  struct stream data;
  bool turned = false;
  if (next->op != OP_ADD || phi->uses != 1 || (arg(next, 0) != phi && arg(next, 1) != phi) ||
      !read_addend(job, arg(next, arg(next, 0) == phi), &addend) ||
      !read_stream(job, addend.load, 1, &data) || (store && !reads_before(job, store, &data)))
    return false;
  bool delays = store && delays_data(job, store, &addend, &data);
  if (addend.coefficient && !(table = ascending_table(job, addend.coefficient, !delays, &turned)))
    return false;
  struct node *start = (turned ? affine_end : affine_start)(job, &data.address);
  struct node *last = last_word(job, 1, start, table), *initial = arg(phi, job->entry);
  if (!last && (addend.coefficient || !may_split(job)))
    return false;
  struct node *sum = NODE_ADD(b, OP_REDUCE, 2, start, table, last ? last : job->last,
                              phi->words == 1 ? build1(b, OP_ZEXT, initial) : initial);
  if (store && !delays && !(comes_before(addend.load, store) && replace_store(job, store))) {
    node_remove(sum);
    return false;
  }
  sum->value = (delays ? REDUCE_PRODUCTS_AND_DELAY : addend.kind) |
               (data.descends != turned ? REDUCE_DOWNWARDS : 0) | (last ? 0 : RUN_OF_ANY_LENGTH);
  node_replace(next, phi->words == 1 ? build_low(b, sum) : sum);
  return true;
}

static bool read_body(struct loop_job *job, struct body *body) {
  struct block *block = job->loop->header;
  *body = (struct body){0};
  FOR_LIST (struct node, node, block->first_node) {
    if (node->op == OP_STORE && !node->is_volatile && !body->store)
      body->store = node;
    else if (node_is_pinned(node) && node != block->last_node)
      return false;
    else if (node->op == OP_PHI && !step_of_phi(job, node) && !body->sum)
      body->sum = node;
  }
  for (unsigned i = 0; i < job->escapes->len; i++) {
    struct node *value = used_value(g_array_index(job->escapes, struct use, i));
    if (!(body->sum && value == arg(body->sum, job->back)) &&
        !affine_of(job, value, &(struct affine){0}))
      return false;
  }
  return true;
}

bool replace_idiom(struct loop_job *job) {
  struct block *block = job->loop->header;
  struct body body;
  if (!read_body(job, &body))
    return false;
  if (body.sum ? !replace_sum(job, body.sum, body.store)
               : !body.store || !replace_store(job, body.store))
    return false;
  replace_exit_values(job, true);
  if (body.store)
    node_remove(body.store);
  set_arg(block->last_node, 0, constant_node(job->fn, 1, successor(block, 0) != block));
  return true;
}
