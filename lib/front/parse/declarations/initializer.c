/* Initializers (C11 6.7.9): which part of the object each value goes to.
 *
 * Within one pair of braces, a path leads from the object of those braces down to the current part.
 * A designator sets the path, a value that lacks its own braces extends it, and after each value it
 * moves on to the next part. */
#include "parse/declarations.h"
#include "parse/expressions.h"

/* An aggregate on the path, and the current part of it. */
struct step {
  struct subobject whole;
  const struct member *member;
  int64_t index;
  int64_t first_index; /* below `index` for GNU's [first ... last] */
};

struct walk {
  struct parser *p;
  struct item_list *items;
  GArray *path;
  int64_t length; /* of the outermost array, so far */
};

static bool is_aggregate(const struct type *type) {
  return type->kind == TYPE_ARRAY || type_is_record(type);
}

static struct step *step_at(const struct walk *w, unsigned depth) {
  return &g_array_index(w->path, struct step, depth);
}

static struct step *last_step(const struct walk *w) {
  return step_at(w, w->path->len - 1);
}

static void descend(struct walk *w, struct subobject whole) {
  struct step step = {whole,
                      .member = type_is_record(whole.type) ? whole.type->tag->members : NULL};
  g_array_append_val(w->path, step);
}

/* A scalar in braces is walked like an array of one. */
static int64_t length_limit(const struct subobject *whole) {
  const struct type *type = whole->type;
  if (type->kind != TYPE_ARRAY || type_is_complete(type))
    return type->kind == TYPE_ARRAY ? type->length : 1;
  return (AST_MAX_OBJECT_WORDS - (int64_t)whole->offset_words) /
         MAX(type_size_words(type->base), 1);
}

static bool is_exhausted(const struct step *step) {
  return type_is_record(step->whole.type) ? !step->member
                                          : step->index >= length_limit(&step->whole);
}

static struct subobject current_part(const struct step *step) {
  const struct member *member = step->member;
  struct subobject part = step->whole;
  if (member)
    return (struct subobject){member->type, part.offset_words + member->offset_words,
                              member->offset_bits, member->width_bits};
  if (part.type->kind == TYPE_ARRAY) {
    part.type = part.type->base;
    part.offset_words += step->index * type_size_words(part.type);
  }
  return part;
}

static void move_on(struct walk *w) {
  for (;; g_array_set_size(w->path, w->path->len - 1)) {
    struct step *step = last_step(w);
    step->first_index = ++step->index;
    if (step->member)
      step->member = step->whole.type->kind == TYPE_UNION ? NULL : step->member->next;
    if (w->path->len == 1 || !is_exhausted(step))
      return;
  }
}

static bool designate_member(struct walk *w) {
  const struct token *name = expect_name(w->p, "the name of a member");
  for (; name; descend(w, current_part(last_step(w)))) {
    struct step *step = last_step(w);
    if (!type_is_record(step->whole.type)) {
      if (step->whole.type->kind != TYPE_ERROR)
        ERROR(w->p, name, "'%s' has no members", type_text(w->p, step->whole.type));
      return false;
    }
    step->member = find_member(w->p, step->whole.type, name);
    if (!step->member || step->member->name)
      return step->member;
  }
  return false;
}

static bool designate_element(struct walk *w, const struct token *at) {
  struct parser *p = w->p;
  const struct expr *first = parse_integer_constant(p, "an index");
  const struct expr *last =
      accept_token(p, TOKEN_ELLIPSIS) ? parse_integer_constant(p, "an index") : first;
  expect_token(p, TOKEN_RIGHT_BRACKET);
  struct step *step = last_step(w);
  if (!first || !last || step->whole.type->kind == TYPE_ERROR)
    return false;
  if (step->whole.type->kind != TYPE_ARRAY) {
    ERROR(p, at, "'%s' has no elements", type_text(p, step->whole.type));
    return false;
  }
  if (first->integer < 0 || first->integer > last->integer ||
      last->integer >= length_limit(&step->whole)) {
    ERROR(p, at, "this index is outside '%s'", type_text(p, step->whole.type));
    return false;
  }
  step->first_index = first->integer;
  step->index = last->integer;
  return true;
}

/* After a wrong designator, the path ends in an object of TYPE_ERROR, which takes anything. */
static void parse_designation(struct walk *w) {
  struct parser *p = w->p;
  const struct subobject nowhere = {.type = type_basic(TYPE_ERROR)};
  bool has_colon = p->token->kind == TOKEN_NAME && peek_second(p)->kind == TOKEN_COLON; /* GNU */
  if (!has_colon && p->token->kind != TOKEN_DOT && p->token->kind != TOKEN_LEFT_BRACKET)
    return;
  g_array_set_size(w->path, 1);
  for (;;) {
    const struct token *at = has_colon ? p->token : take_token(p);
    if (!(at->kind == TOKEN_LEFT_BRACKET ? designate_element(w, at) : designate_member(w)))
      descend(w, nowhere);
    if (has_colon || (p->token->kind != TOKEN_DOT && p->token->kind != TOKEN_LEFT_BRACKET))
      break;
    descend(w, current_part(last_step(w)));
  }
  if (p->previous->kind != TOKEN_RIGHT_BRACKET || p->token->kind == TOKEN_ASSIGN)
    expect_token(p, has_colon ? TOKEN_COLON : TOKEN_ASSIGN);
}

static bool has_characters_for(const struct expr *value, const struct type *array) {
  if (array->kind != TYPE_ARRAY || value->kind != EXPR_SYMBOL || !value->symbol->is_string)
    return false;
  return type_is_integer(array->base) && array->base->kind != TYPE_BOOL &&
         type_size_words(array->base) == type_size_words(value->type->base);
}

/* Only char takes a plain string. In `int a[] = {"text"}` the string stands for its address. */
static bool is_string_for(const struct expr *value, const struct type *array) {
  if (!has_characters_for(value, array))
    return false;
  bool is_plain = *value->token->text == '"' && value->type->base->kind == TYPE_CHAR;
  return !is_plain || array->base->kind <= TYPE_UNSIGNED_CHAR;
}

/* Returns the length of the string. */
static int64_t store_string(struct parser *p, struct item_list *items, struct subobject to,
                            const struct expr *string) {
  const struct initializer *contents = string->symbol->initializer;
  int64_t count = MIN(contents->count, length_limit(&to));
  if (count + 1 < contents->count)
    WARN(p, WARN_INITIALIZER, string->token, "this string is too long for '%s'",
         type_text(p, to.type));
  items_clear(items, to);
  const struct type *element = type_unqualified(p->arena, to.type->base);
  for (int64_t i = 0; i < count; i++) {
    struct subobject part = {element,
                             .offset_words = to.offset_words + contents->items[i].offset_words};
    items_store(p, items, part,
                expr_integer(p, string->token, element, contents->items[i].value->integer));
  }
  return count;
}

static bool takes_whole(const struct type *type, const struct expr *value) {
  return !is_aggregate(type) || is_string_for(value, type) || is_error(value) ||
         (type_is_record(type) && type->tag == value->type->tag);
}

static int64_t parse_braces(struct parser *p, struct item_list *items, struct subobject whole);

/* Returns false if the value has no place. */
static bool parse_element(struct walk *w) {
  struct parser *p = w->p;
  bool has_place = !is_exhausted(last_step(w));
  if (p->token->kind == TOKEN_LEFT_BRACE) {
    parse_braces(p, w->items,
                 has_place ? current_part(last_step(w))
                           : (struct subobject){.type = type_basic(TYPE_ERROR)});
    return has_place;
  }
  struct expr *value = parse_assignment(p);
  /* A string in braces fills the array of those braces. */
  if (has_place && w->path->len == 1 && !last_step(w)->index &&
      is_string_for(value, last_step(w)->whole.type)) {
    w->length = store_string(p, w->items, last_step(w)->whole, value);
    last_step(w)->first_index = last_step(w)->index = length_limit(&last_step(w)->whole);
    return true;
  }
  if (has_place && value->kind == EXPR_COMMA && is_aggregate(current_part(last_step(w)).type))
    WARN(p, WARN_INITIALIZER, value->token,
         "(a, b) is the one value b, not a list; did you mean braces?");
  for (; has_place && !takes_whole(current_part(last_step(w)).type, value);
       has_place = !is_exhausted(last_step(w)))
    descend(w, current_part(last_step(w)));
  if (has_place && is_string_for(value, current_part(last_step(w)).type))
    store_string(p, w->items, current_part(last_step(w)), value);
  else if (has_place)
    items_store(p, w->items, current_part(last_step(w)), value);
  return has_place;
}

/* The entries from `first` on went to the last index of each range on the path. */
static void fill_ranges(struct walk *w, unsigned first) {
  for (unsigned depth = w->path->len; depth-- > 0;) {
    struct step *step = step_at(w, depth);
    if (step->whole.type->kind == TYPE_ARRAY && step->first_index < step->index)
      items_repeat(w->p, w->items, first, step->index - step->first_index,
                   type_size_words(step->whole.type->base));
    step->first_index = MAX(step->first_index, step->index);
  }
}

static void report_surplus(struct parser *p, const struct token *at, struct subobject whole) {
  if (!type_is_complete(whole.type))
    ERROR(p, at, "this array is too large: an object has at most %d words", AST_MAX_OBJECT_WORDS);
  else if (whole.type->kind != TYPE_ERROR)
    WARN(p, WARN_INITIALIZER, at, "too many values for '%s'; the rest is ignored",
         type_text(p, whole.type));
}

/* Returns how many elements are reached, if `whole` is an array. */
static int64_t parse_braces(struct parser *p, struct item_list *items, struct subobject whole) {
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct step));
  struct walk w = {.p = p, .items = items, .path = path};
  parser_nest(p);
  take_token(p);
  items_clear(items, whole);
  descend(&w, whole);
  for (bool had_surplus = false; is_before(p, TOKEN_RIGHT_BRACE);) {
    parse_designation(&w);
    const struct token *start = p->token;
    unsigned first = items->entries->len;
    bool has_place = parse_element(&w);
    if (!has_place && !had_surplus)
      report_surplus(p, start, whole);
    had_surplus |= !has_place;
    if (!is_exhausted(step_at(&w, 0)))
      w.length = MAX(w.length, step_at(&w, 0)->index + 1);
    fill_ranges(&w, first);
    move_on(&w);
    if (!accept_token(p, TOKEN_COMMA))
      break;
  }
  expect_token(p, TOKEN_RIGHT_BRACE);
  parser_unnest(p);
  return w.length;
}

static void finish(struct parser *p, struct symbol *symbol, struct item_list *items,
                   int64_t length) {
  const struct type *type = symbol->type;
  if (type->kind == TYPE_ARRAY && !type_is_complete(type))
    symbol->type = type_array(p->arena, type->base, length);
  symbol->size_words = (items->end_bits + ISA_WORD_BITS - 1) / ISA_WORD_BITS;
  if (!items->is_static && symbol->size_words > type_size_words(symbol->type))
    ERROR(p, entity_of(symbol)->token,
          "only a static object can initialize a flexible array member");
  symbol->initializer = items_finish(p, items);
}

void initialize_with(struct parser *p, struct symbol *symbol, struct expr *value) {
  struct item_list items = items_new(symbol);
  struct subobject whole = {.type = symbol->type};
  if (has_characters_for(value, whole.type)) {
    if (!is_string_for(value, whole.type))
      WARN(p, WARN_INITIALIZER, value->token, "a string for '%s', which is no array of char",
           type_text(p, whole.type));
    finish(p, symbol, &items, store_string(p, &items, whole, value));
    return;
  }
  if (whole.type->kind == TYPE_ARRAY && !is_error(value)) {
    ERROR(p, value->token, "the initializer of '%s' needs braces, or a string of that width",
          type_text(p, whole.type));
    value = expr_error(p, value->token);
  }
  items_store(p, &items, whole, value);
  finish(p, symbol, &items, 1);
}

void parse_initializer(struct parser *p, struct symbol *symbol) {
  const struct token *at = entity_of(symbol)->token;
  if (symbol->type->kind == TYPE_FUNCTION)
    ERROR(p, at, "a function cannot have an initializer");
  if (symbol->type->kind == TYPE_FUNCTION ||
      (symbol->type->kind != TYPE_ARRAY && !check_complete(p, at, symbol->type, "this object")))
    symbol->type = type_basic(TYPE_ERROR);
  bool was_static = p->in_static_initializer;
  p->in_static_initializer = symbol->storage == STORAGE_STATIC;
  if (p->token->kind == TOKEN_LEFT_BRACE) {
    struct item_list items = items_new(symbol);
    int64_t length = parse_braces(p, &items, (struct subobject){.type = symbol->type});
    finish(p, symbol, &items, length);
  } else {
    initialize_with(p, symbol, parse_assignment(p));
  }
  p->in_static_initializer = was_static;
}
