/* What the compiler knows of the C library: the types of its functions. They serve the builtins
 * that are named after them, and calls that lack the header. But for abs and its like, a call
 * is a plain call, so a program may have its own function of any of these names. */
#include "parse/builtins.h"
#include "parse/declarations.h"
#include "parse/expressions.h"

#include <string.h>

/* A signature has a letter for the result, then one for each parameter, and a dot for `...`. */
static const struct type *type_of_letter(struct parser *p, char letter) {
  static const enum type_kind kinds[] = {['v'] = TYPE_VOID,
                                         ['i'] = TYPE_INT,
                                         ['I'] = TYPE_UNSIGNED_INT,
                                         ['l'] = TYPE_LONG,
                                         ['L'] = TYPE_UNSIGNED_LONG,
                                         ['q'] = TYPE_LONG_LONG,
                                         ['Q'] = TYPE_UNSIGNED_LONG_LONG,
                                         ['d'] = TYPE_DOUBLE,
                                         ['f'] = TYPE_FLOAT,
                                         ['e'] = TYPE_LONG_DOUBLE};
  if (!strchr("sSpP", letter))
    return type_basic(kinds[(int)letter]);
  /* s is char * and p is void *. Capitals point to const. */
  const struct type *target = type_basic(g_ascii_tolower(letter) == 's' ? TYPE_CHAR : TYPE_VOID);
  return type_pointer(
      p->arena, type_qualified(p->arena, target, g_ascii_isupper(letter) ? QUALIFIER_CONST : 0));
}

const struct type *type_of_signature(struct parser *p, const char *signature) {
  struct type shape = {.has_prototype = true, .is_variadic = strchr(signature, '.')};
  shape.parameter_count = strcspn(signature + 1, ".");
  shape.parameters = ARENA_ARRAY(p->arena, const struct type *, shape.parameter_count);
  for (unsigned i = 0; i < shape.parameter_count; i++)
    shape.parameters[i] = type_of_letter(p, signature[i + 1]);
  return type_function(p->arena, type_of_letter(p, *signature), shape);
}

static const struct {
  const char *signature, *names; /* each name has a blank on both sides */
} functions[] = {
    {"v", " abort "},
    {"vi", " exit _Exit "},
    {"pI", " malloc "},
    {"pII", " calloc "},
    {"ppI", " realloc "},
    {"vp", " free "},
    {"ppPI", " memcpy memmove "},
    {"ppiI", " memset "},
    {"iPPI", " memcmp "},
    {"pPiI", " memchr "},
    {"IS", " strlen "},
    {"ssS", " strcpy strcat "},
    {"ssSI", " strncpy strncat "},
    {"iSS", " strcmp "},
    {"iSSI", " strncmp "},
    {"sSi", " strchr strrchr "},
    {"sSS", " strstr strpbrk "},
    {"ISS", " strspn strcspn "},
    {"iS.", " printf scanf "},
    {"isS.", " sprintf "},
    {"isIS.", " snprintf "},
    {"ipS.", " fprintf "},
    {"iSp", " fputs "},
    {"iip", " fputc putc "},
    {"IPIIp", " fwrite "},
    {"iSs", " vprintf "},
    {"isSs", " vsprintf "},
    {"isISs", " vsnprintf "},
    {"iS", " puts atoi "},
    {"lS", " atol "},
    {"dS", " atof "},
    {"ii", " putchar toupper tolower isalnum isalpha iscntrl isdigit isgraph islower isprint "
           "ispunct isspace isupper isxdigit "},
    {"dd",
     " sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10 sqrt cbrt ceil floor "
     "round trunc rint "},
    {"ff", " sinf cosf tanf asinf acosf atanf sinhf coshf tanhf expf exp2f logf log2f log10f sqrtf "
           "cbrtf ceilf floorf roundf truncf rintf "},
    {"ddd", " atan2 pow fmod hypot fmin fmax copysign "},
    {"fff", " atan2f powf fmodf hypotf fminf fmaxf copysignf "},
    {"ddi", " ldexp "},
    {"ffi", " ldexpf "},
    {"ddp", " frexp modf "},
    {"ffp", " frexpf modff "},
};

const char *library_signature(const char *name) {
  g_autofree char *word = g_strdup_printf(" %s ", name);
  for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
    if (strstr(functions[i].names, word))
      return functions[i].signature;
  return NULL;
}

bool is_expanded_in_place(const char *name) {
  static const char *const names[] = {"abs", "labs", "llabs", "fabs", "fabsf", "fabsl", NULL};
  return g_strv_contains(names, name);
}

static struct expr *call_by_name(struct parser *p, const struct token *at, struct name *name,
                                 const struct type *type, GPtrArray *arguments) {
  struct symbol *function = declare_implicitly(p, at, name, type);
  struct expr *callee = expr_symbol(p, at, function);
  if (function->kind == SYMBOL_FUNCTION && !function->type->has_prototype)
    callee->type = type;
  return build_call(p, at, callee, arguments);
}

struct expr *build_library_call(struct parser *p, const struct token *at, const char *name,
                                GPtrArray *arguments) {
  const char *text = arguments->len == 1 ? text_of_string(p, arguments->pdata[0]) : NULL;
  if (text && !strcmp(name, "strlen"))
    return expr_integer(p, at, type_basic(TYPE_UNSIGNED_INT), strlen(text));
  return call_by_name(p, at, name_of(p->context, name),
                      type_of_signature(p, library_signature(name)), arguments);
}

/* C89 takes an undeclared function to be `int f()`. Like GCC, we use the library's prototype where
 * the call fits it. TI's compiler did not, and old programs have their own `log` or `abort`. */
static const struct type *assumed_type(struct parser *p, const struct name *name, unsigned count) {
  const char *signature = p->context->options->legacy ? NULL : library_signature(name->text);
  const struct type *type = signature && *signature != 'v' ? type_of_signature(p, signature) : NULL;
  if (type && accepts_count(type, count))
    return type;
  return type_function(p->arena, type_basic(TYPE_INT), (struct type){0});
}

struct expr *parse_undeclared_call(struct parser *p, const struct token *name) {
  const char *text = name->name->text;
  if (!name->name->linked)
    WARN(p, WARN_IMPLICIT_FUNCTION, name, "'%s' is called with no declaration", text);
  /* TI's compiler knows these without their header too, and converts the argument. */
  if (!name->name->linked && is_expanded_in_place(text))
    return parse_prefixed_builtin(p, name, text);
  g_autoptr(GPtrArray) arguments = parse_arguments(p);
  const struct type *type =
      name->name->linked ? name->name->linked->type : assumed_type(p, name->name, arguments->len);
  return call_by_name(p, name, name->name, type, arguments);
}
