/* Commands that show and change data. */
#include "debug/debug.h"

#include <inttypes.h>
#include <string.h>

/* What follows the slash in print/x or x/4dp. */
struct layout {
  unsigned count;
  char format;
  enum space space;
  bool names_space;
};

static struct layout take_layout(struct debugger *d, const char **text, const char *formats) {
  struct layout layout = {.count = 1};
  if (**text != '/')
    return layout;
  char *c = (char *)*text + 1;
  uint64_t count = g_ascii_isdigit(*c) ? g_ascii_strtoull(c, &c, 10) : 1;
  if (count > ISA_SPACE_WORDS)
    scope_fail(&d->scope, "the count after / is at most %d", ISA_SPACE_WORDS);
  layout.count = count;
  for (; *c && !g_ascii_isspace(*c); c++)
    if (!strchr(formats, *c)) {
      scope_fail(&d->scope, "the letters after / are %s, not '%c'", formats, *c);
    } else if (*c == 'P' || *c == 'I') {
      layout.space = *c == 'P' ? SPACE_PROGRAM : SPACE_IO;
      layout.names_space = true;
    } else {
      layout.format = *c;
    }
  *text = c + strspn(c, " \t");
  return layout;
}

static char take_format(struct debugger *d, const char **text) {
  return take_layout(d, text, "xduotca").format;
}

void inspect_print_value(struct debugger *debugger, const char *prefix, struct value value,
                         char format) {
  struct scope *scope = &debugger->scope;
  const struct type *type = value.type;
  const char *text = scope->error ? NULL : value_text(scope, value, format);
  if (scope->error)
    return;
  g_array_append_val(debugger->history,
                     *(struct value[]){type_is_scalar(type) && value_exists(value)
                                           ? value_fetch(scope, value)
                                           : value});
  printf("%s$%u = ", prefix, debugger->history->len);
  if (type->kind == TYPE_POINTER && !type->target->is_character && !format && value_exists(value))
    printf("(%s) ", type_spelling(scope->arena, type, ""));
  puts(text);
}

/* The program may have been changed: PC, say. */
static struct value evaluate(struct debugger *d, const char *expression) {
  uint16_t pc = debugger_machine(d)->cpu.pc;
  struct value value = scope_evaluate(&d->scope, expression);
  if (pc != debugger_machine(d)->cpu.pc)
    frames_look_at(d, d->session->calls->task);
  return value;
}

void do_print(struct debugger *debugger, const char *arguments) {
  char format = take_format(debugger, &arguments);
  inspect_print_value(debugger, "", evaluate(debugger, *arguments ? arguments : "$"), format);
}

void do_output(struct debugger *debugger, const char *arguments) {
  char format = take_format(debugger, &arguments);
  const char *text = value_text(&debugger->scope, evaluate(debugger, arguments), format);
  if (!debugger->scope.error)
    fputs(text, stdout);
}

void do_set(struct debugger *debugger, const char *arguments) {
  static const char *const prefixes[] = {"var ", "variable "};
  static const char *const without_effect[] = {"pagination ", "confirm ", "height ",
                                               "width "}; /* common in scripts */
  for (unsigned i = 0; i < G_N_ELEMENTS(prefixes); i++)
    arguments += g_str_has_prefix(arguments, prefixes[i]) ? strlen(prefixes[i]) : 0;
  if (strchr(arguments, '=')) {
    evaluate(debugger, arguments);
    return;
  }
  for (unsigned i = 0; i < G_N_ELEMENTS(without_effect); i++)
    if (g_str_has_prefix(arguments, without_effect[i]))
      return;
  scope_fail(&debugger->scope, "`set` takes an assignment, as in: set var count = 3");
}

static void print_address(const struct debugger *d, enum space space, uint16_t address) {
  g_autofree char *place = program_describe(d->setup->program, space, address);
  printf("%s:", place);
}

static void examine_words(struct debugger *d, struct layout layout, uint16_t address) {
  enum { WORDS_A_LINE = 8 };
  for (unsigned i = 0; i < layout.count && !d->scope.error; i++, address++) {
    struct value word = value_fetch(&d->scope, value_at(&type_unsigned_int, layout.space, address));
    if (i % WORDS_A_LINE == 0)
      print_address(d, layout.space, address);
    if (!d->scope.error && (!layout.format || layout.format == 'x'))
      printf("\t0x%04" PRIx64, word.integer);
    else if (!d->scope.error)
      printf("\t%s", value_text(&d->scope, word, layout.format));
    if (i % WORDS_A_LINE == WORDS_A_LINE - 1 || i + 1 == layout.count || d->scope.error)
      putchar('\n');
  }
}

void do_examine(struct debugger *debugger, const char *arguments) {
  struct scope *scope = &debugger->scope;
  struct layout layout = take_layout(debugger, &arguments, "xduotcasiPI");
  struct value start = value_pointed_to(scope, scope_evaluate(scope, arguments));
  layout.space = layout.names_space ? layout.space : start.space;
  if (scope->error)
    return;
  if (layout.format == 'i') {
    for (unsigned i = 0; i < layout.count; i++)
      start.address += source_print_instruction(debugger, start.address);
  } else if (layout.format == 's') {
    print_address(debugger, layout.space, start.address);
    printf("\t%s\n", string_text(scope, layout.space, start.address, ISA_SPACE_WORDS));
  } else {
    examine_words(debugger, layout, start.address);
  }
}

/* One that means nothing here is left out. */
static bool show_display(struct scope *scope, const struct display *display) {
  const char *text = value_text(scope, scope_evaluate(scope, display->expression), display->format);
  if (!scope->error)
    printf("%u: %s = %s\n", display->number, display->expression, text);
  return !scope->error;
}

void inspect_show_displays(struct debugger *debugger) {
  for (unsigned i = 0; i < debugger->displays->len; i++)
    show_display((struct scope[]){debugger->scope},
                 &g_array_index(debugger->displays, struct display, i));
}

void do_display(struct debugger *debugger, const char *arguments) {
  struct display display = {.number = debugger->last_display_number + 1,
                            .format = take_format(debugger, &arguments)};
  display.expression = arena_strdup(debugger->arena, arguments);
  if (!*arguments) {
    inspect_show_displays(debugger);
  } else if (show_display(&debugger->scope, &display)) {
    g_array_append_val(debugger->displays, display);
    debugger->last_display_number++;
  }
}

void do_undisplay(struct debugger *debugger, const char *arguments) {
  int64_t number = debugger_integer(debugger, arguments, 0);
  unsigned count = debugger->displays->len;
  for (unsigned i = count; i-- > 0 && !debugger->scope.error;)
    if (!*arguments || g_array_index(debugger->displays, struct display, i).number == number)
      g_array_remove_index(debugger->displays, i);
  if (*arguments && debugger->displays->len == count)
    scope_fail(&debugger->scope, "there is no display %s", arguments);
}

static const struct type *type_meant_by(struct scope *scope, const char *text) {
  const struct type *type = type_named(scope, text);
  return type ? type : scope_evaluate(scope, text).type;
}

void do_whatis(struct debugger *debugger, const char *arguments) {
  const struct type *type = type_meant_by(&debugger->scope, arguments);
  if (!debugger->scope.error)
    printf("type = %s\n", type_spelling(debugger->scope.arena, type, ""));
}

static void append_member(GString *body, struct arena *arena, const struct coff_symbol *member) {
  const char *name = program_c_name(member->name);
  if (member->storage_class == COFF_CLASS_ENUMERATOR)
    g_string_append_printf(body, "    %s = %d,\n", name, member->value);
  else if (member->storage_class == COFF_CLASS_BIT_FIELD)
    g_string_append_printf(body, "    %s : %u;\n",
                           type_spelling(arena, type_of_symbol(arena, member), name),
                           member->size_bits);
  else
    g_string_append_printf(body, "    %s;\n",
                           type_spelling(arena, type_of_symbol(arena, member), name));
}

void do_ptype(struct debugger *debugger, const char *arguments) {
  struct arena *arena = debugger->scope.arena;
  const struct type *type = type_meant_by(&debugger->scope, arguments), *base = type;
  while (base->target)
    base = base->target;
  g_autoptr(GString) body = g_string_new(NULL);
  const struct coff_symbol *member;
  for (unsigned i = 0; (member = type_member(debugger->setup->program, base, i)); i++)
    append_member(body, arena, member);
  const char *spelling = type_spelling(arena, type, "");
  if (!debugger->scope.error)
    printf(body->len ? "type = %s {\n%s}%s\n" : "type = %s%s%s\n", base->name, body->str,
           spelling + strlen(base->name));
}

static void print_register(const struct machine *m, unsigned index) {
  const struct cpu_register *row = &cpu_registers[index];
  uint32_t value = register_read(m, index);
  g_autofree char *hex = g_strdup_printf("0x%0*x", (int)(row->bits + 3) / 4, value);
  printf("%-7s %-11s %" PRId32 "\n", row->name, hex, (int32_t)value);
}

void info_registers(struct debugger *debugger, const char *arguments) {
  const struct machine *m = debugger_machine(debugger);
  g_auto(GStrv) names = g_strsplit(arguments, " ", -1);
  struct value found;
  for (char **name = names; *name; name++)
    if (register_find(*name + (**name == '$'), &found))
      print_register(m, found.address);
    else if (**name)
      scope_fail(&debugger->scope, "there is no register %s", *name);
  if (*arguments)
    return;
  for (unsigned i = 0; cpu_registers[i].name; i++)
    print_register(m, i);
  printf("%-19s %" PRIu64 "\n", "cycles", m->cycles);
}

void info_pins(struct debugger *debugger, const char *arguments) {
  (void)arguments;
  for (enum pin pin = 0; pin < PIN_COUNT; pin++) {
    const char *port = pin_port_name(pin), *function = pin_function_name(pin);
    if (port || function)
      printf("%-6s %-8s %d\n", port ? port : "", function ? function : "",
             board_pin_level(debugger->session->board, pin));
  }
}
