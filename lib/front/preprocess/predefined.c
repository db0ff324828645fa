/* The macros that exist before the first line: C11 6.10.8, TI's, GCC's descriptions of the types,
 * and those of the command line. All but the computed ones are read as source text. */
#include "preprocess.h"

#include "c2xx/command.h"

#include <string.h>

static const char *const fixed_macros[] = {
    "__STDC__ 1", "__STDC_HOSTED__ 1", "__STDC_UTF_16__ 1", "__STDC_UTF_32__ 1",
    "__STDC_NO_COMPLEX__ 1", "__STDC_NO_THREADS__ 1", "__STDC_NO_VLA__ 1",
    /* The compiler and the chip */
    "__c2xx__ 1", "__C2XX__ 1", "_TMS320C2XX 1", "__TMS320C2XX__ 1", "_dsp 1",
    "__USER_LABEL_PREFIX__ _",
    /* Sizes and order */
    "__CHAR_BIT__ 16", "__BIGGEST_ALIGNMENT__ 1", "__SIZEOF_SHORT__ 1", "__SIZEOF_INT__ 1",
    "__SIZEOF_LONG__ 2", "__SIZEOF_LONG_LONG__ 4", "__SIZEOF_POINTER__ 1", "__SIZEOF_SIZE_T__ 1",
    "__SIZEOF_PTRDIFF_T__ 1", "__SIZEOF_WCHAR_T__ 1", "__SIZEOF_WINT_T__ 1", "__SIZEOF_FLOAT__ 2",
    "__SIZEOF_DOUBLE__ 2", "__SIZEOF_LONG_DOUBLE__ 2", "__ORDER_LITTLE_ENDIAN__ 1234",
    "__ORDER_BIG_ENDIAN__ 4321", "__ORDER_PDP_ENDIAN__ 3412",
    "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__", "__FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__",
    "__WCHAR_MIN__ (-__WCHAR_MAX__ - 1)", "__FLT_RADIX__ 2", "__FLT_EVAL_METHOD__ 0",
    "__DECIMAL_DIG__ 9"};

/* Each gives __NAME_TYPE__, __NAME_MAX__, __NAME_WIDTH__ and __NAME_C(). */
static const struct {
  const char *type, *suffix;
  unsigned width_bits;
  const char *names;
} integer_types[] = {
    {"__c2xx_int8", "", 8, "INT8 INT_LEAST8"},
    {"__c2xx_uint8", "", 8, "UINT8 UINT_LEAST8"},
    {"char", "", 16, "WCHAR"},
    {"signed char", "", 16, "SCHAR"},
    {"short", "", 16, "SHRT"},
    {"int", "", 16, "INT INT16 INT_LEAST16 INT_FAST8 INT_FAST16 INTPTR PTRDIFF WINT SIG_ATOMIC"},
    {"unsigned int", "U", 16, "UINT16 UINT_LEAST16 UINT_FAST8 UINT_FAST16 UINTPTR SIZE CHAR16"},
    {"long", "L", 32, "LONG INT32 INT_LEAST32 INT_FAST32"},
    {"unsigned long", "UL", 32, "UINT32 UINT_LEAST32 UINT_FAST32 CHAR32"},
    {"long long", "LL", 64, "LONG_LONG INT64 INT_LEAST64 INT_FAST64 INTMAX"},
    {"unsigned long long", "ULL", 64, "UINT64 UINT_LEAST64 UINT_FAST64 UINTMAX"},
};

static void define_integer_type(GString *text, size_t row, const char *name) {
  const char *suffix = integer_types[row].suffix;
  unsigned width_bits = integer_types[row].width_bits;
  bool is_signed = *suffix != 'U' && *name != 'U';
  uint64_t max = UINT64_MAX >> (VALUE_BITS - width_bits + is_signed);
  g_string_append_printf(text, "#define __%s_TYPE__ %s\n", name, integer_types[row].type);
  g_string_append_printf(text, "#define __%s_MAX__ %" PRIu64 "%s\n", name, max, suffix);
  g_string_append_printf(text, "#define __%s_WIDTH__ %u\n", name, width_bits);
  if (g_ascii_isdigit(name[strlen(name) - 1]) ? !strchr(name, '_') : g_str_has_suffix(name, "MAX"))
    g_string_append_printf(text, "#define __%s_C(c) c%s%s\n", name, *suffix ? "##" : "", suffix);
}

static void define_floating_type(GString *text, const char *name, const char *suffix) {
  static const char *const integers[] = {"MANT_DIG__ 24",    "DIG__ 6",        "DECIMAL_DIG__ 9",
                                         "MIN_EXP__ (-125)", "MAX_EXP__ 128",  "MIN_10_EXP__ (-37)",
                                         "MAX_10_EXP__ 38",  "HAS_DENORM__ 1", "HAS_INFINITY__ 1",
                                         "HAS_QUIET_NAN__ 1"};
  static const char *const reals[] = {"MAX__ 3.40282347e+38", "MIN__ 1.17549435e-38",
                                      "EPSILON__ 1.19209290e-7", "DENORM_MIN__ 1.40129846e-45"};
  for (size_t i = 0; i < G_N_ELEMENTS(integers); i++)
    g_string_append_printf(text, "#define __%s_%s\n", name, integers[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(reals); i++)
    g_string_append_printf(text, "#define __%s_%s%s\n", name, reals[i], suffix);
}

char *predefined_text(struct preprocessor *pp) {
  const struct front_options *options = pp->context->options;
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(fixed_macros); i++)
    g_string_append_printf(text, "#define %s\n", fixed_macros[i]);
  for (size_t row = 0; row < G_N_ELEMENTS(integer_types); row++) {
    g_auto(GStrv) names = g_strsplit(integer_types[row].names, " ", -1);
    for (char **name = names; *name; name++)
      define_integer_type(text, row, *name);
  }
  define_floating_type(text, "FLT", "F");
  define_floating_type(text, "DBL", "");
  define_floating_type(text, "LDBL", "L");
  if (options->unsigned_char)
    g_string_append(text, "#define __CHAR_UNSIGNED__ 1\n");
  if (!options->c89)
    g_string_append(text, "#define __STDC_VERSION__ 201112L\n");
  g_string_append_printf(text, "#define __VERSION__ \"c2xx %s\"\n", command_version());
  /* Old projects take __GNUC__ to mean a build for the host. */
  g_string_append(text, options->legacy ? "#define __C2XX_LEGACY__ 1\n"
                                        : "#define __GNUC__ 4\n#define __GNUC_MINOR__ 2\n"
                                          "#define __GNUC_PATCHLEVEL__ 1\n");
  if (!options->legacy)
    g_string_append_printf(text, "#define __GNUC_%s_INLINE__ 1\n",
                           options->gnu89_inline ? "GNU" : "STDC");
  return arena_own(pp->context->arena, g_string_free(text, FALSE), g_free);
}

char *command_line_text(struct preprocessor *pp) {
  const struct front_options *options = pp->context->options;
  GString *text = g_string_new(NULL);
  for (const char *const *macro = options->macros; macro && *macro; macro++) {
    g_autofree char *name = g_strdelimit(g_strdup(*macro + 1), "\n", ' ');
    char *equals = strchr(name, '=');
    if (equals)
      *equals = ' ';
    /* The comment keeps a final backslash from joining the next line. */
    g_string_append_printf(text, "#%s %s%s /**/\n", **macro == 'U' ? "undef" : "define", name,
                           equals || **macro == 'U' ? "" : " 1");
  }
  for (const char *const *path = options->forced_includes; path && *path; path++)
    g_string_append_printf(text, "#include \"%s\"\n", *path);
  return arena_own(pp->context->arena, g_string_free(text, FALSE), g_free);
}
