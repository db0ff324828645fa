/* String literals (C11 6.4.5). Each is an unnamed static array, shared by all equal ones. It joins
 * the unit only when its address is taken, not if it merely initializes an array. */
#include "parse/declarations.h"
#include "parse/expressions.h"

#include <string.h>

static GArray *units_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static struct initializer *string_items(struct parser *p, const struct token *at,
                                        const struct type *element, const GArray *units) {
  struct initializer *initializer = ARENA_NEW(p->arena, struct initializer);
  initializer->count = units->len;
  initializer->items = ARENA_ARRAY(p->arena, struct init_item, units->len);
  items_spend(p, at, units->len);
  for (unsigned i = 0; i < units->len; i++)
    initializer->items[i] = (struct init_item){
        .offset_words = i * type_size_words(element),
        .value = expr_integer(p, at, type_basic(element->kind), g_array_index(units, uint32_t, i))};
  return initializer;
}

/* `units` end in the final NUL. */
static struct expr *intern_string(struct parser *p, const struct token *at,
                                  const struct type *element, GArray *units) {
  const struct type *type = checked_array(p, at, element, units->len);
  if (type->kind == TYPE_ERROR)
    return expr_error(p, at);
  const uint32_t type_key[] = {element->kind, element->qualifiers};
  g_array_append_vals(units, type_key, G_N_ELEMENTS(type_key));
  g_autoptr(GBytes) key = g_bytes_new(units->data, units->len * sizeof(uint32_t));
  g_array_set_size(units, type->length);

  struct symbol *string = g_hash_table_lookup(p->strings, key);
  if (!string) {
    string = unnamed_static(p, at, type);
    string->is_string = true;
    string->initializer = string_items(p, at, element, units);
    g_hash_table_insert(
        p->strings, arena_own(p->arena, g_bytes_ref(key), (GDestroyNotify)g_bytes_unref), string);
  }
  return expr_symbol(p, at, string);
}

/* Reads adjacent literals. Returns the kind of their elements. */
static enum type_kind parse_units(struct parser *p, GArray *units) {
  enum type_kind kind = TYPE_CHAR;
  while (p->token->kind == TOKEN_STRING) {
    const struct token *token = take_token(p);
    if (kind != TYPE_CHAR && *token->text != '"' && literal_element_kind(token) != kind)
      ERROR(p, token, "strings with different prefixes cannot be joined");
    kind = MAX(kind, literal_element_kind(token));
    literal_decode(p->context, token, units);
  }
  g_array_append_val(units, (uint32_t){0});
  return kind;
}

struct expr *parse_string(struct parser *p) {
  const struct token *at = p->token;
  g_autoptr(GArray) units = units_new();
  enum type_kind kind = parse_units(p, units);
  return intern_string(p, at, type_basic(kind), units);
}

const char *parse_text(struct parser *p) {
  if (p->token->kind != TOKEN_STRING)
    syntax_error(p, "a string");
  g_autoptr(GArray) units = units_new();
  parse_units(p, units);
  char *text = arena_alloc(p->arena, units->len);
  for (unsigned i = 0; i < units->len; i++)
    text[i] = (char)g_array_index(units, uint32_t, i);
  return text;
}

struct expr *string_of_text(struct parser *p, const struct token *at, const char *text) {
  g_autoptr(GArray) units = units_new();
  for (size_t i = 0, length = strlen(text); i <= length; i++)
    g_array_append_val(units, (uint32_t){(unsigned char)text[i]});
  return intern_string(p, at, type_qualified(p->arena, type_basic(TYPE_CHAR), QUALIFIER_CONST),
                       units);
}

struct expr *string_in_flash(struct parser *p, const struct expr *string) {
  const struct initializer *contents = string->symbol->initializer;
  g_autoptr(GArray) units = units_new();
  for (unsigned i = 0; i < contents->count; i++)
    g_array_append_val(units, (uint32_t){contents->items[i].value->integer});
  const struct type *element =
      type_qualified(p->arena, string->type->base, qualifier_of(TOKEN_FLASH));
  return intern_string(p, string->token, element, units);
}

const char *text_of_string(struct parser *p, const struct expr *expr) {
  while (expr->kind == EXPR_CONVERT || expr->kind == EXPR_ADDRESS)
    expr = expr->left;
  if (expr->kind != EXPR_SYMBOL || !expr->symbol->is_string)
    return NULL;
  const struct initializer *contents = expr->symbol->initializer;
  items_spend(p, expr->token, contents->count);
  char *text = arena_alloc(p->arena, contents->count);
  for (unsigned i = 0; i < contents->count; i++) {
    int64_t unit = contents->items[i].value->integer;
    text[i] = (char)(unit == (unsigned char)unit ? unit : '?');
  }
  return text;
}
