/* Types as C spells them. The declarator grows from the inside out, around a missing name. */
#include "type.h"

static const char *const kind_names[] = {
    [TYPE_ERROR] = "<error>",
    [TYPE_VOID] = "void",
    [TYPE_BOOL] = "_Bool",
    [TYPE_INT8] = "int8_t",
    [TYPE_UINT8] = "uint8_t",
    [TYPE_CHAR] = "char",
    [TYPE_SIGNED_CHAR] = "signed char",
    [TYPE_UNSIGNED_CHAR] = "unsigned char",
    [TYPE_SHORT] = "short",
    [TYPE_UNSIGNED_SHORT] = "unsigned short",
    [TYPE_INT] = "int",
    [TYPE_UNSIGNED_INT] = "unsigned int",
    [TYPE_LONG] = "long",
    [TYPE_UNSIGNED_LONG] = "unsigned long",
    [TYPE_LONG_LONG] = "long long",
    [TYPE_UNSIGNED_LONG_LONG] = "unsigned long long",
    [TYPE_ENUM] = "enum",
    [TYPE_FLOAT] = "float",
    [TYPE_DOUBLE] = "double",
    [TYPE_LONG_DOUBLE] = "long double",
    [TYPE_STRUCT] = "struct",
    [TYPE_UNION] = "union",
};

static void prepend_word(GString *text, const char *word) {
  if (text->len && text->str[0] != '[' && text->str[0] != ')')
    g_string_prepend_c(text, ' ');
  g_string_prepend(text, word);
}

static void prepend_qualifiers(GString *text, unsigned qualifiers) {
  static const char *const names[] = {"const", "volatile", "restrict", "__flash", "_Atomic"};
  if (qualifiers & QUALIFIER_ATOMIC)
    qualifiers &= ~QUALIFIER_VOLATILE;
  for (unsigned i = G_N_ELEMENTS(names); i-- > 0;)
    if (qualifiers & 1U << i)
      prepend_word(text, names[i]);
}

static void append_parameters(GString *text, const struct type *function) {
  g_string_append_c(text, '(');
  for (unsigned i = 0; i < function->parameter_count; i++) {
    g_autofree char *parameter = type_to_string(function->parameters[i]);
    g_string_append_printf(text, "%s%s", i ? ", " : "", parameter);
  }
  if (function->has_prototype && !function->parameter_count)
    g_string_append(text, "void");
  g_string_append(text, function->is_variadic ? ", ...)" : ")");
}

char *type_to_string(const struct type *type) {
  GString *text = g_string_new(NULL);
  for (; type->base; type = type->base) {
    if (type->kind == TYPE_POINTER) {
      prepend_qualifiers(text, type->qualifiers);
      g_string_prepend_c(text, '*');
      if (type->base->kind == TYPE_ARRAY || type->base->kind == TYPE_FUNCTION)
        g_string_append_c(g_string_prepend_c(text, '('), ')');
    } else if (type->kind == TYPE_FUNCTION) {
      append_parameters(text, type);
    } else if (type_is_complete(type)) {
      g_string_append_printf(text, "[%ld]", type->length);
    } else {
      g_string_append(text, "[]");
    }
  }
  if (type->tag)
    prepend_word(text, type->tag->name ? type->tag->name : "<unnamed>");
  prepend_word(text, kind_names[type->kind]);
  prepend_qualifiers(text, type->qualifiers);
  return g_string_free(text, FALSE);
}
