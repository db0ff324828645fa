/* Scopes, variables and expressions.
 *
 * Whatever has parts gets a reference, by which the editor asks for them. References last until the
 * program goes on. */
#include "dap/dap.h"

#include <string.h>

enum reference_kind { LOCALS, GLOBALS, CORE_REGISTERS, PERIPHERALS, PERIPHERAL, VALUE };

struct reference {
  enum reference_kind kind;
  int frame;
  const char *peripheral;
  struct value value;
};

struct child {
  const char *name;
  struct value value; /* without a type for a peripheral */
  const char *error;
};

void variables_forget(struct adapter *adapter) {
  arena_free(adapter->stop_arena);
  adapter->stop_arena = arena_new();
  adapter->references = arena_array(adapter->stop_arena, sizeof(struct reference));
}

static int refer(struct adapter *a, struct reference reference) {
  g_array_append_val(a->references, reference);
  return (int)a->references->len;
}

static struct scope scope_of(const struct adapter *a) {
  struct scope scope = a->debugger->scope;
  scope.arena = a->stop_arena;
  scope.error = NULL;
  return scope;
}

/* Listing */

/* A variable that cannot be read does not hide the others. */
static void add_symbol(struct adapter *a, GArray *children, const struct coff_symbol *symbol) {
  struct scope scope = scope_of(a);
  struct value value = variable_value(&scope, symbol);
  g_array_append_val(children,
                     ((struct child){variable_name(scope.arena, symbol), value, scope.error}));
}

static void list_locals(struct adapter *a, GArray *children) {
  struct scope scope = scope_of(a);
  for (int arguments = true; arguments >= 0; arguments--) {
    const GPtrArray *symbols = variables_in(&scope, arguments);
    for (unsigned i = 0; i < symbols->len; i++)
      add_symbol(a, children, symbols->pdata[i]);
  }
}

static int compare_names(const void *left, const void *right) {
  return g_ascii_strcasecmp(((const struct child *)left)->name,
                            ((const struct child *)right)->name);
}

/* The variables of the whole program, and the statics of the frame's file. */
static void list_globals(struct adapter *a, GArray *children) {
  const struct program *program = a->setup.program;
  const char *file = a->debugger->scope.view->function->file;
  GHashTable *seen = arena_table(a->stop_arena, g_str_hash, g_str_equal);
  FOR_EACH (const struct coff_symbol, symbol, program->image->symbols) {
    bool is_variable = coff_symbol_is_address(symbol) && symbol->has_details &&
                       coff_outer_derivation(symbol->type) != COFF_FUNCTION_OF;
    bool is_visible =
        coff_symbol_is_global(symbol) || g_strcmp0(program_file_of(program, symbol), file) == 0;
    bool is_whole_program = a->debugger->scope.view->function->marks.is_optimized;
    if ((mark_of(symbol).kind == MARK_PART || (is_variable && (is_visible || is_whole_program))) &&
        g_hash_table_add(seen, (char *)symbol->name))
      add_symbol(a, children, symbol);
  }
  g_array_sort(children, compare_names);
}

static void list_core_registers(struct adapter *a, GArray *children) {
  for (const struct cpu_register *row = cpu_registers; row->name; row++) {
    struct child child = {.name = row->name};
    register_find(row->name, &child.value);
    g_array_append_val(children, child);
  }
  int64_t cycles = (int64_t)debugger_machine(a->debugger)->cycles;
  g_array_append_val(children,
                     ((struct child){"cycles", value_of_integer(&type_long_long, cycles), NULL}));
}

/* The registers of one; or, without a name, the peripherals. */
static void list_peripheral(struct adapter *a, const char *name, GArray *children) {
  g_autoptr(GArray) registers = board_list_registers(a->debugger->session->board);
  const char *last = NULL;
  for (unsigned i = 0; i < registers->len; i++) {
    struct register_name it = g_array_index(registers, struct register_name, i);
    if (name && g_str_equal(it.peripheral, name))
      g_array_append_val(
          children,
          ((struct child){it.name, value_at(&type_unsigned_int, SPACE_DATA, it.address), NULL}));
    else if (!name && g_strcmp0(it.peripheral, last) != 0)
      g_array_append_val(children, ((struct child){.name = it.peripheral}));
    last = it.peripheral;
  }
}

/* A pointer to a struct opens as the struct does. */
static void list_parts(struct adapter *a, struct value value, GArray *children) {
  struct scope scope = scope_of(a);
  if (value.type->kind == TYPE_POINTER) {
    value = value_pointed_to(&scope, value);
    if (value.type->kind != TYPE_RECORD) {
      g_array_append_val(children, ((struct child){"*", value, scope.error}));
      return;
    }
  }
  struct child child = {0};
  for (unsigned i = 0; value_child(&scope, value, i, &child.name, &child.value); i++) {
    child.name = child.name ? child.name : arena_printf(scope.arena, "[%u]", i);
    g_array_append_val(children, child);
  }
}

/* NULL after a failure. The caller frees it. */
static GArray *children_of(struct adapter *a, const json_t *arguments,
                           struct reference *reference) {
  int number = integer_argument(arguments, "variablesReference", 0);
  if (number < 1 || (unsigned)number > a->references->len) {
    adapter_fail(a, "there is no reference %d; references last until the program goes on", number);
    return NULL;
  }
  *reference = g_array_index(a->references, struct reference, number - 1);
  if (reference->kind <= GLOBALS && !stack_select_frame(a, reference->frame))
    return NULL;
  GArray *children = g_array_new(false, false, sizeof(struct child));
  if (reference->kind == LOCALS)
    list_locals(a, children);
  else if (reference->kind == GLOBALS)
    list_globals(a, children);
  else if (reference->kind == CORE_REGISTERS)
    list_core_registers(a, children);
  else if (reference->kind == VALUE)
    list_parts(a, reference->value, children);
  else
    list_peripheral(a, reference->peripheral, children);
  return children;
}

/* Describing */

static bool has_parts(struct scope *scope, struct value value) {
  const struct type *type = value.type;
  if (scope->error || !value_exists(value))
    return false;
  if (type->kind == TYPE_POINTER)
    return type->target->kind != TYPE_VOID && type->target->kind != TYPE_FUNCTION &&
           value_is_true(scope, value);
  return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static json_t *describe(struct adapter *a, const char *text_key, struct child child, char format) {
  struct scope scope = scope_of(a);
  struct value value = child.value;
  scope.error = child.error;
  const char *text = scope.error ? NULL : value_text(&scope, value, format);
  int parts =
      has_parts(&scope, value) ? refer(a, (struct reference){.kind = VALUE, .value = value}) : 0;
  json_t *entry = json_pack(
      "{so so si}", text_key,
      json_text(scope.error ? arena_printf(scope.arena, "<%s>", scope.error) : text), "type",
      json_text(type_spelling(scope.arena, value.type, "")), "variablesReference", parts);
  if (parts && value.type->kind == TYPE_ARRAY)
    json_object_set_new(entry, "indexedVariables", json_integer(value.type->count));
  if (parts && value.type->kind == TYPE_POINTER)
    value = value_pointed_to(&scope, value);
  if (value.storage == STORAGE_MEMORY)
    json_object_set_new(entry, "memoryReference", memory_reference(value.space, value.address));
  return entry;
}

static char format_of(struct reference parent, struct child child) {
  bool is_register = parent.kind == PERIPHERAL ||
                     (parent.kind == CORE_REGISTERS && child.value.storage == STORAGE_REGISTER);
  return is_register ? 'x' : 0;
}

static json_t *variable_entry(struct adapter *a, struct reference parent, struct child child) {
  json_t *entry =
      child.value.type
          ? describe(a, "value", child, format_of(parent, child))
          : json_pack("{ss si}", "value", "", "variablesReference",
                      refer(a, (struct reference){.kind = PERIPHERAL, .peripheral = child.name}));
  json_object_set_new(entry, "name", json_text(child.name));
  return entry;
}

/* Requests */

json_t *handle_scopes(struct adapter *adapter, const json_t *arguments) {
  static const char *const names[] = {"Locals", "Globals", "Registers", "Peripherals"};
  static const char *const hints[PERIPHERAL] = {
      [LOCALS] = "locals", [CORE_REGISTERS] = "registers"};
  int frame = integer_argument(arguments, "frameId", 0);
  if (!stack_select_frame(adapter, frame))
    return NULL;
  json_t *scopes = json_array();
  for (enum reference_kind kind = LOCALS; kind <= PERIPHERALS; kind++)
    json_array_append_new(
        scopes, json_pack("{ss ss* si sb}", "name", names[kind], "presentationHint", hints[kind],
                          "variablesReference",
                          refer(adapter, (struct reference){.kind = kind, .frame = frame}),
                          "expensive", false));
  return json_pack("{so}", "scopes", scopes);
}

json_t *handle_variables(struct adapter *adapter, const json_t *arguments) {
  struct reference parent;
  g_autoptr(GArray) children = children_of(adapter, arguments, &parent);
  if (!children)
    return NULL;
  bool is_array = parent.kind == VALUE && parent.value.type->kind == TYPE_ARRAY;
  bool is_wanted = !g_str_equal(text_argument(arguments, "filter"), is_array ? "named" : "indexed");
  unsigned first = MAX(integer_argument(arguments, "start", 0), 0);
  unsigned count = MAX(integer_argument(arguments, "count", 0), 0);
  json_t *variables = json_array();
  for (unsigned i = first; is_wanted && i < children->len && (!count || i - first < count); i++)
    json_array_append_new(
        variables, variable_entry(adapter, parent, g_array_index(children, struct child, i)));
  return json_pack("{so}", "variables", variables);
}

/* Of two with one name, the inner comes later. */
static bool find_child(struct adapter *a, const json_t *arguments, struct reference *parent,
                       struct child *found) {
  g_autoptr(GArray) children = children_of(a, arguments, parent);
  for (unsigned i = children ? children->len : 0; i-- > 0;) {
    *found = g_array_index(children, struct child, i);
    if (found->value.type && g_str_equal(found->name, text_argument(arguments, "name")))
      return true;
  }
  adapter_fail(a, "there is no variable %s here", text_argument(arguments, "name"));
  return false;
}

json_t *handle_set_variable(struct adapter *adapter, const json_t *arguments) {
  struct reference parent;
  struct child child;
  if (!find_child(adapter, arguments, &parent, &child))
    return NULL;
  struct scope scope = scope_of(adapter);
  scope.error = child.error;
  value_assign(&scope, child.value, scope_evaluate(&scope, text_argument(arguments, "value")));
  return scope.error ? adapter_fail(adapter, "%s", scope.error)
                     : describe(adapter, "value", child, format_of(parent, child));
}

static struct child evaluate(struct adapter *a, const json_t *arguments, const char *key) {
  stack_select_frame(
      a, integer_argument(arguments, "frameId", stack_running_thread(a) * THREAD_FRAMES));
  struct scope scope = scope_of(a);
  scope.error = a->error;
  struct value value = scope_evaluate(&scope, text_argument(arguments, key));
  return (struct child){text_argument(arguments, key), value, scope.error};
}

/* In the console, what is no expression may be a command of the debugger. */
json_t *handle_evaluate(struct adapter *adapter, const json_t *arguments) {
  struct child result = evaluate(adapter, arguments, "expression");
  if (!result.error)
    return describe(adapter, "result", result,
                    flag_argument(json_object_get(arguments, "format"), "hex") ? 'x' : 0);
  if (adapter->error || !g_str_equal(text_argument(arguments, "context"), "repl") ||
      !debugger_is_command(adapter->debugger, result.name))
    return adapter_fail(adapter, "%s", result.error);
  if (adapter->is_running)
    return adapter_fail(adapter, "the program is running");
  adapter->command = g_strdup(result.name);
  return json_pack("{ss si}", "result", "", "variablesReference", 0);
}

json_t *handle_data_breakpoint_info(struct adapter *adapter, const json_t *arguments) {
  struct reference parent;
  struct child child;
  if (!integer_argument(arguments, "variablesReference", 0))
    child = evaluate(adapter, arguments, "name");
  else if (!find_child(adapter, arguments, &parent, &child))
    return NULL;
  struct value value = child.value;
  if (value.storage == STORAGE_SCATTERED && type_is_scalar(value.type) && value_exists(value))
    value = value_at(value.type, value_word(value, 0).space, value_word(value, 0).address);
  if (child.error || value.storage != STORAGE_MEMORY || value.space != SPACE_DATA)
    return json_pack(
        "{sn so}", "dataId", "description",
        json_text(child.error ? child.error : "only an object in data memory can be watched"));
  return json_pack("{so so s[sss]}", "dataId",
                   json_sprintf("*0x%04x@%u", value.address, MAX(value.type->size_words, 1)),
                   "description", json_text(child.name), "accessTypes", "read", "write",
                   "readWrite");
}
