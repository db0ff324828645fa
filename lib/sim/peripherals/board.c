/* Between the core and the peripherals: register accesses, events, and changes of pins.
 *
 * Peripherals never call each other. They set pins, and once a visit is over the board passes the
 * changes on, until nothing moves any more. */
#include "peripherals/peripheral.h"

#include <inttypes.h>
#include <string.h>

static const struct peripheral_type *const types[] = {
    &system_type, &watchdog_type, &expansion_type, &external_interrupts_type,
    &gpio_type,   &eva_type,      &evb_type,       &adc_type,
    &sci_type,    &spi_type,      &can_type,
};

static const char *const core_register_names[] = {
    [ADDRESS_IMR] = "IMR", [ADDRESS_GREG] = "GREG", [ADDRESS_IFR] = "IFR"};

/* Visits */

static void begin_visit(struct peripheral *p) {
  if (p->type->advance)
    p->type->advance(p, machine_now(p->machine));
}

static void end_visit(struct peripheral *p) {
  p->clocked = !(p->type->clock_bit & ~*board_register(p->board, ADDRESS_SCSR1));
  if (p->type->settle)
    machine_set_alarm(p->machine, &p->alarm, p->type->settle(p, machine_now(p->machine)));
}

static void tell_peripherals(struct board *board, enum pin pin, bool level) {
  FOR_EACH (struct peripheral, p, board->peripherals) {
    if (p->type->input_pins & PIN_MASK(pin) && p->clocked) {
      begin_visit(p);
      p->type->pin_changed(p, pin, level);
      end_visit(p);
    }
  }
}

static void pass_on_change(struct board *board, enum pin pin) {
  struct pins *pins = &board->pins;
  pins->high_cycles[pin] = board_high_cycles(board, pin);
  pins->changed_at[pin] = MAX(pins->changed_at[pin], machine_now(board->machine));
  pins->levels ^= PIN_MASK(pin);
  bool level = board_pin_level(board, pin);
  pins->outside =
      level ? pins->outside | pins->wired_to[pin] : pins->outside & ~pins->wired_to[pin];
  if (pin == PIN_BIO)
    board->machine->bio_low = !level;
  if (board->attachments.pin_changed)
    board->attachments.pin_changed(board->attachments.pin_context, pin, level);
  tell_peripherals(board, pin, level);
}

static void pass_on_pins(struct board *board) {
  enum { MAX_CHANGES = 4 * PIN_COUNT }; /* wires can make a loop that never rests */
  struct pins *pins = &board->pins;
  for (unsigned i = 0; i < MAX_CHANGES; i++) {
    uint64_t changed = (pins_levels(pins) ^ pins->levels) | pins->pulses;
    if (!changed)
      return;
    enum pin pin = __builtin_ctzll(changed);
    pins->pulses &= ~PIN_MASK(pin);
    if (pin < PIN_COUNT)
      pass_on_change(board, pin);
    else
      tell_peripherals(board, pin, true);
  }
}

static void ring(void *context) {
  struct peripheral *p = context;
  begin_visit(p);
  end_visit(p);
  pass_on_pins(p->board);
}

static void catch_up(struct board *board) {
  for (unsigned i = 0; i < board->peripherals->len; i++)
    ring(board->peripherals->pdata[i]);
}

void board_catch_up_adc(struct board *board) {
  struct peripheral *adc = board->slots[adc_type.base - REGISTERS_ORIGIN].owner;
  if (adc)
    ring(adc);
}

/* Register accesses */

static struct peripheral *owner_of(const struct board *board, enum space space, uint16_t address) {
  unsigned index = address - REGISTERS_ORIGIN;
  return space == SPACE_DATA && index < REGISTERS_WORDS ? board->slots[index].owner : NULL;
}

static const char *board_register_name(const struct board *board, uint16_t address) {
  if (address < G_N_ELEMENTS(core_register_names))
    return core_register_names[address];
  const struct peripheral *p = owner_of(board, SPACE_DATA, address);
  return p ? board->slots[address - REGISTERS_ORIGIN].row->names[p->type->unit] : NULL;
}

static void explain_stopped_clock(struct peripheral *p, uint16_t address) {
  machine_warn(p->machine, "%s does not work: the clock of its peripheral is off (bit %d of SCSR1)",
               board_register_name(p->board, address), g_bit_nth_lsf(p->type->clock_bit, -1));
}

/* Whether the program has just read one address, at one place, for the thousandth time running. */
static bool is_long_wait(struct board *board, uint16_t address) {
  enum { MAX_LOOP_CYCLES = 200, LONG_WAIT_READS = 1000 };
  const struct machine *m = board->machine;
  bool again = board->poll.pc == m->step.pc && board->poll.address == address &&
               m->cycles - board->poll.cycle <= MAX_LOOP_CYCLES;
  board->poll.count = again ? board->poll.count + 1 : 1;
  board->poll.pc = m->step.pc;
  board->poll.address = address;
  board->poll.cycle = m->cycles;
  return board->poll.count == LONG_WAIT_READS;
}

static void read_unmodelled(struct board *board, enum space space, uint16_t address, bool quietly,
                            uint16_t *value) {
  void *given;
  if (space == SPACE_DATA && !quietly && board_is_gap(board, address))
    bus_access_illegally(board->machine, "reading", space, address);
  else if (space == SPACE_IO &&
           g_hash_table_lookup_extended(board->ports, GUINT_TO_POINTER(address), NULL, &given))
    *value = GPOINTER_TO_UINT(given);
  else if (!quietly && is_long_wait(board, address))
    machine_warn(board->machine,
                 "the program seems to wait for %s address 0x%04x, which is not modelled on %s and "
                 "stays 0x%04x",
                 space_name(space), address, board->machine->device->name, *value);
}

static void read_register(void *context, enum space space, uint16_t address, bool quietly,
                          uint16_t *value) {
  struct board *board = context;
  struct peripheral *p = owner_of(board, space, address);
  if (!p) {
    read_unmodelled(board, space, address, quietly, value);
    return;
  }
  begin_visit(p);
  *value = *board_register(board, address);
  if (!quietly && !p->clocked && is_long_wait(board, address))
    explain_stopped_clock(p, address);
  if (!quietly && p->type->was_read && p->type->was_read(p, address - p->type->base)) {
    end_visit(p);
    pass_on_pins(board);
  }
}

static void log_write(const struct board *board, enum space space, uint16_t address,
                      uint16_t value) {
  const char *name = space == SPACE_DATA ? board_register_name(board, address) : NULL;
  if (space == SPACE_IO && address && address == board->machine->device->wait_register_address)
    name = "WSGR";
  fprintf(board->attachments.write_log, "%" PRIu64 "\t%04x\t%s\t%04x\t%04x\t%s\n",
          board->machine->cycles, board->machine->step.pc, space_name(space), address, value,
          name ? name : "-");
}

static void write_modelled(struct peripheral *p, uint16_t address, uint16_t value) {
  struct board *board = p->board;
  const struct register_row *row = board->slots[address - REGISTERS_ORIGIN].row;
  if (p->type->clock_bit) /* from now on the rate matters, even that of the PLL's reset value */
    system_check_pll(board);
  begin_visit(p);
  uint16_t *word = board_register(board, address), old = *word;
  *word = ((old & ~row->writable) | (value & row->writable)) & ~(value & row->cleared_by_one);
  if (p->type->was_written)
    p->type->was_written(p, row->offset, value, old);
  end_visit(p);
  pass_on_pins(board);
  if (p->type == &system_type) /* clocks and the watchdog may have started or stopped */
    catch_up(board);
}

static void write_register(void *context, enum space space, uint16_t address, uint16_t value) {
  struct board *board = context;
  struct peripheral *p = owner_of(board, space, address);
  if (board->attachments.write_log)
    log_write(board, space, address, value);
  if (p && p->clocked)
    write_modelled(p, address, value);
  else if (p)
    explain_stopped_clock(p, address);
  else if (space == SPACE_DATA && address == ADDRESS_IFR)
    interrupt_raise_pending(board);
  else if (space == SPACE_DATA && board_is_gap(board, address))
    bus_access_illegally(board->machine, "writing", space, address);
}

/* The core's other calls */

static void reset(void *context) {
  struct board *board = context;
  board->requests = (struct requests){0};
  pins_reset(&board->pins);
  FOR_EACH (struct peripheral, p, board->peripherals) {
    for (const struct register_row *row = p->type->registers; row->names[0]; row++)
      p->registers[row->offset] = row->reset;
    g_free(p->state);
    p->state = g_malloc0(p->type->state_bytes);
    if (p->type->reset)
      p->type->reset(p);
    end_visit(p);
  }
  pass_on_pins(board);
}

static void flag_illegal_access(void *context) {
  *board_register(context, ADDRESS_SCSR1) |= SCSR1_ILLEGAL_ADDRESS;
}

static void acknowledge(void *context, unsigned level) {
  interrupt_acknowledge(context, level);
}

static void set_xf(void *context, bool level) {
  struct board *board = context;
  pins_drive(&board->pins, PIN_XF, true, level);
  pass_on_pins(board);
}

/* The board as a whole */

static void name_register(struct board *board, uint16_t address) {
  g_hash_table_insert(board->addresses, (char *)board_register_name(board, address),
                      GUINT_TO_POINTER(address));
}

static void add_peripheral(struct board *board, const struct peripheral_type *type) {
  struct peripheral *p = g_new(struct peripheral, 1);
  *p = (struct peripheral){.type = type,
                           .board = board,
                           .machine = board->machine,
                           .registers = board_register(board, type->base)};
  for (const struct register_row *row = type->registers; row->names[0]; row++) {
    unsigned index = type->base + row->offset - REGISTERS_ORIGIN;
    board->slots[index].owner = p;
    board->slots[index].row = row;
    name_register(board, REGISTERS_ORIGIN + index);
  }
  if (type->settle)
    machine_add_alarm(board->machine, &p->alarm, ring, p);
  g_ptr_array_add(board->peripherals, p);
}

static void free_peripheral(void *item) {
  struct peripheral *p = item;
  g_free(p->state);
  g_free(p);
}

struct board *board_new(struct machine *machine) {
  struct board *board = g_new0(struct board, 1);
  board->machine = machine;
  board->peripherals = g_ptr_array_new_with_free_func(free_peripheral);
  board->ports = g_hash_table_new(NULL, NULL);
  board->addresses = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned address = ADDRESS_IMR; address <= ADDRESS_IFR; address++)
    name_register(board, address);
  board->pins.outside = board->pins.levels = PIN_MASK(PIN_COUNT) - 1;
  board->has_system = device_has_peripheral(machine->device, system_type.name);
  if (!board->has_system)
    *board_register(board, ADDRESS_SCSR1) = UINT16_MAX; /* nothing can stop a clock */
  for (unsigned i = 0; i < G_N_ELEMENTS(types); i++)
    if (device_has_peripheral(machine->device, types[i]->name))
      add_peripheral(board, types[i]);
  machine->outside = (struct outside){
      board, read_register, write_register, reset, flag_illegal_access, acknowledge, set_xf};
  return board;
}

void board_free(struct board *board) {
  if (!board)
    return;
  g_ptr_array_unref(board->peripherals);
  g_hash_table_destroy(board->ports);
  g_hash_table_destroy(board->addresses);
  g_queue_clear(&board->serial_input);
  g_queue_clear(&board->spi_input);
  g_queue_clear_full(&board->can_input, g_free);
  g_free(board);
}

struct attachments *board_attachments(struct board *board) {
  return &board->attachments;
}

void board_finish(struct board *board) {
  FOR_EACH (struct peripheral, p, board->peripherals) {
    if (p->type->finish)
      p->type->finish(p);
  }
}

/* Inputs */

void board_set_pin(struct board *board, enum pin pin, bool level) {
  board->pins.outside = (board->pins.outside & ~PIN_MASK(pin)) | (uint64_t)level << pin;
  pass_on_pins(board);
}

void board_wire(struct board *board, enum pin from, enum pin to) {
  board->pins.wired_to[from] |= PIN_MASK(to);
  board_set_pin(board, to, board_pin_level(board, from));
}

bool board_pin_level(const struct board *board, enum pin pin) {
  return board->pins.levels & PIN_MASK(pin);
}

uint64_t board_high_cycles(const struct board *board, enum pin pin) {
  uint64_t since = board->pins.changed_at[pin], now = MAX(machine_now(board->machine), since);
  return board->pins.high_cycles[pin] + (board_pin_level(board, pin) ? now - since : 0);
}

void board_set_port(struct board *board, uint16_t port, uint16_t value) {
  g_hash_table_insert(board->ports, GUINT_TO_POINTER(port), GUINT_TO_POINTER(value));
}

static bool enqueue(struct board *board, GQueue *queue, void *item) {
  enum { MAX_WAITING = 1 << 20 };
  if (queue->length == MAX_WAITING) {
    machine_warn_once(board->machine,
                      "input is lost: %d characters or frames are already waiting for their line",
                      MAX_WAITING);
    return false;
  }
  g_queue_push_tail(queue, item);
  catch_up(board);
  return true;
}

void board_send_serial(struct board *board, unsigned character) {
  enqueue(board, &board->serial_input, GUINT_TO_POINTER(character));
}

unsigned board_serial_backlog(const struct board *board) {
  return board->serial_input.length;
}

void board_send_spi(struct board *board, uint16_t word) {
  enqueue(board, &board->spi_input, GUINT_TO_POINTER(word));
}

void board_send_can(struct board *board, const struct can_frame *frame) {
  struct can_frame *copy = g_memdup2(frame, sizeof *frame);
  if (!enqueue(board, &board->can_input, copy))
    g_free(copy);
}

/* Names */

bool board_find_register(const struct board *board, const char *name, uint16_t *address) {
  *address = GPOINTER_TO_UINT(g_hash_table_lookup(board->addresses, name));
  return *address != 0;
}

GArray *board_list_registers(const struct board *board) {
  GArray *list = g_array_new(false, false, sizeof(struct register_name));
  FOR_EACH (const struct peripheral, p, board->peripherals) {
    for (const struct register_row *row = p->type->registers; row->names[0]; row++)
      g_array_append_val(list, ((struct register_name){p->type->name, row->names[p->type->unit],
                                                       p->type->base + row->offset}));
  }
  return list;
}

bool board_force_register(struct board *board, uint16_t address, uint16_t value) {
  struct peripheral *p = owner_of(board, SPACE_DATA, address);
  const struct register_row *row = p ? board->slots[address - REGISTERS_ORIGIN].row : NULL;
  if (!row || row->writable || row->cleared_by_one)
    return false;
  begin_visit(p);
  *board_register(board, address) = value;
  end_visit(p);
  pass_on_pins(board);
  return true;
}
