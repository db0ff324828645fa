/* Pins and variables as a value change dump, in nanoseconds.
 *
 * A variable is sampled when one of its words is written, so a long shows the value between its two
 * stores, as a handler could see it. An array or struct becomes one signal for each scalar. */
#include "debug/vcd.h"

#include "debug/values.h"

#include "c2xx/command.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_SIGNALS = 4096 };

struct signal {
  const char *name;
  struct value object; /* without a type for a pin */
  enum pin pin;
  struct value last;
};

struct vcd {
  struct scope scope;
  struct board *board;
  FILE *stream;
  GArray *signals;
  unsigned signal_of_pin[PIN_COUNT]; /* its number, from 1; or 0 */
  bool is_traced[ISA_SPACE_WORDS];   /* by data address */
  bool has_variables;
  uint64_t time_ns;
};

static struct signal *signal_numbered(const struct vcd *vcd, unsigned number) {
  return &g_array_index(vcd->signals, struct signal, number - 1);
}

static void go_to_present(struct vcd *vcd) {
  const struct machine *m = vcd->scope.machine;
  uint64_t time_ns = (uint64_t)llround((double)machine_now(m) * 1e9 / m->clock_hz);
  if (time_ns > vcd->time_ns)
    fprintf(vcd->stream, "#%" PRIu64 "\n", time_ns);
  vcd->time_ns = MAX(vcd->time_ns, time_ns);
}

static unsigned width_bits(const struct signal *signal) {
  const struct value *object = &signal->object;
  return !object->type       ? 1
         : object->bit_count ? object->bit_count
                             : object->type->size_words * ISA_WORD_BITS;
}

static void write_value(struct vcd *vcd, unsigned number) {
  struct signal *signal = signal_numbered(vcd, number);
  if (!signal->object.type) {
    fprintf(vcd->stream, "%ds%u\n", board_pin_level(vcd->board, signal->pin), number);
    return;
  }
  signal->last = value_fetch(&vcd->scope, signal->object);
  if (signal->object.type->kind == TYPE_FLOAT) {
    fprintf(vcd->stream, "r%.9g", signal->last.real);
  } else {
    putc('b', vcd->stream);
    for (unsigned bit = width_bits(signal); bit-- > 0;)
      putc((uint64_t)signal->last.integer >> bit & 1 ? '1' : '0', vcd->stream);
  }
  fprintf(vcd->stream, " s%u\n", number);
}

static void pin_changed(void *context, enum pin pin, bool level) {
  struct vcd *vcd = context;
  (void)level;
  if (vcd->signal_of_pin[pin]) {
    go_to_present(vcd);
    write_value(vcd, vcd->signal_of_pin[pin]);
  }
}

static void observe(void *context, const struct step *step) {
  struct vcd *vcd = context;
  uint16_t address;
  if (!step_wrote_data(step, &address) || !vcd->is_traced[address])
    return;
  for (unsigned number = 1; number <= vcd->signals->len; number++) {
    const struct signal *signal = signal_numbered(vcd, number);
    if (!signal->object.type ||
        (uint16_t)(address - signal->object.address) >= signal->object.type->size_words)
      continue;
    struct value now = value_fetch(&vcd->scope, signal->object);
    if (now.integer != signal->last.integer || now.real != signal->last.real) {
      go_to_present(vcd);
      write_value(vcd, number);
    }
  }
}

static void add_pin(struct vcd *vcd, enum pin pin, const char *name) {
  if (vcd->signal_of_pin[pin])
    return;
  g_array_append_val(vcd->signals, ((struct signal){.name = name, .pin = pin}));
  vcd->signal_of_pin[pin] = vcd->signals->len;
}

static void add_every_pin(struct vcd *vcd) {
  for (enum pin pin = 0; pin < PIN_COUNT; pin++) {
    const char *port = pin_port_name(pin), *function = pin_function_name(pin);
    if (port || function)
      add_pin(vcd, pin,
              port && function ? arena_printf(vcd->scope.arena, "%s/%s", function, port)
              : port           ? port
                               : function);
  }
}

static void add_object(struct vcd *vcd, const char *name, struct value object) {
  enum { MAX_NAME_BYTES = 500 }; /* only a type that contains itself gets there */
  struct scope *scope = &vcd->scope;
  const struct type *type = object.type;
  const struct coff_symbol *member;
  if (vcd->signals->len >= MAX_SIGNALS || strlen(name) > MAX_NAME_BYTES) {
    scope_fail(scope, "there are more than %d signals", MAX_SIGNALS);
  } else if (type->kind == TYPE_ARRAY) {
    for (unsigned i = 0; i < type->count && !scope->error; i++)
      add_object(vcd, arena_printf(scope->arena, "%s[%u]", name, i),
                 value_at(type->target, SPACE_DATA, object.address + i * type->target->size_words));
  } else if (type->kind == TYPE_RECORD) {
    for (unsigned i = 0; !scope->error && (member = type_member(scope->machine->program, type, i));
         i++)
      add_object(vcd, arena_printf(scope->arena, "%s.%s", name, program_c_name(member->name)),
                 value_member(scope, object, member));
  } else {
    value_fetch(scope, object); /* to see that it can be */
    for (unsigned i = 0; i < type->size_words; i++)
      vcd->is_traced[(uint16_t)(object.address + i)] = true;
    g_array_append_val(vcd->signals, ((struct signal){.name = name, .object = object}));
  }
}

static void add_signal(struct vcd *vcd, const char *name) {
  enum pin pin;
  if (pin_find(name, &pin) && !program_find_symbol(vcd->scope.machine->program, name)) {
    add_pin(vcd, pin, name);
    return;
  }
  struct value object = scope_evaluate(&vcd->scope, name);
  if (object.storage != STORAGE_MEMORY || object.space != SPACE_DATA)
    scope_fail(&vcd->scope, "it is neither a pin nor an object in data memory");
  else
    add_object(vcd, name, object);
  vcd->has_variables = true;
}

struct vcd *vcd_new(struct arena *arena, struct machine *machine, struct board *board,
                    const GPtrArray *names) {
  struct vcd *vcd = ARENA_NEW(arena, struct vcd);
  vcd->scope = (struct scope){.arena = arena, .machine = machine, .board = board};
  vcd->board = board;
  vcd->signals = arena_array(arena, sizeof(struct signal));
  if (!names->len)
    add_every_pin(vcd);
  for (unsigned i = 0; i < names->len; i++) {
    add_signal(vcd, names->pdata[i]);
    if (vcd->scope.error) {
      diag_error(machine->diag, NOWHERE, "--vcd-signals: %s: %s", (char *)names->pdata[i],
                 vcd->scope.error);
      return NULL;
    }
  }
  return vcd;
}

static void declare(struct vcd *vcd, unsigned number) {
  const struct signal *signal = signal_numbered(vcd, number);
  const struct type *type = signal->object.type;
  g_autofree char *name = g_strdelimit(g_strdup(signal->name), " \t\r\n$", '_');
  const char *kind = !type                      ? "wire"
                     : type->kind == TYPE_FLOAT ? "real"
                     : type->is_signed          ? "integer"
                                                : "reg";
  fprintf(vcd->stream, "$var %s %u s%u %s $end\n", kind, width_bits(signal), number, name);
}

void vcd_start(struct vcd *vcd, FILE *stream) {
  vcd->stream = stream;
  fprintf(stream, "$version c2xx-sim %s $end\n$timescale 1ns $end\n$scope module chip $end\n",
          command_version());
  for (unsigned number = 1; number <= vcd->signals->len; number++)
    declare(vcd, number);
  fputs("$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n", stream);
  for (unsigned number = 1; number <= vcd->signals->len; number++)
    write_value(vcd, number);
  fputs("$end\n", stream);
  board_attachments(vcd->board)->pin_changed = pin_changed;
  board_attachments(vcd->board)->pin_context = vcd;
  if (vcd->has_variables)
    machine_observe(vcd->scope.machine, observe, vcd);
}

void vcd_finish(struct vcd *vcd) {
  go_to_present(vcd);
}
