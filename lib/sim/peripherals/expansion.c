/* Interrupt expansion: many sources share each of the core's six levels.
 *
 * A source becomes pending when it begins to ask. When the core takes the level, the best pending
 * source puts its vector into PIVR and is pending no more, so it interrupts again only after its
 * flag has been cleared and set anew. */
#include "peripherals/peripheral.h"

enum { ADDRESS_PIVR = 0x701E, PHANTOM_VECTOR = 0 };

/* Within any one level, the best comes first. */
static const uint8_t vectors_by_priority[] = {
    0x20, 0x19,                                     /* PDPINTA, PDPINTB */
    0x04, 0x01, 0x11,                               /* ADC, XINT1, XINT2 */
    0x05, 0x06, 0x07, 0x40, 0x41,                   /* SPI, SCI, CAN */
    0x21, 0x22, 0x23, 0x27, 0x28, 0x29, 0x2A,       /* compare units 1-3, timer 1 */
    0x24, 0x25, 0x26, 0x2F, 0x30, 0x31, 0x32,       /* compare units 4-6, timer 3 */
    0x2B, 0x2C, 0x2D, 0x2E, 0x39, 0x3A, 0x3B, 0x3C, /* timers 2 and 4 */
    0x33, 0x34, 0x35, 0x36, 0x37, 0x38,             /* captures */
};

static void raise_level(struct board *board, unsigned level) {
  struct machine *m = board->machine;
  machine_set_interrupts(m, m->cpu.imr, m->cpu.ifr | 1U << (level - 1));
}

void interrupt_request(struct board *board, unsigned vector, unsigned level) {
  struct requests *requests = &board->requests;
  if (requests->level[vector] == level)
    return;
  requests->level[vector] = level;
  requests->pending[vector] = level != 0;
  requests->repeats[vector] = 0;
  requests->since[vector] = machine_now(board->machine);
  if (level)
    raise_level(board, level);
}

static void lose_requests(struct board *board, unsigned vector, uint64_t count, const char *cause) {
  unsigned level = board->requests.level[vector];
  if (!board->machine->lost_requests[level - 1])
    machine_warn(
        board->machine,
        "a request for INT%u is lost: its source (PIVR 0x%04x) had another event before %s. "
        "--stats counts them",
        level, vector, cause);
  board->machine->lost_requests[level - 1] += count;
}

/* A request that waits is a loss only once it is served, since the program may have masked it for
 * good; and none is while the program has yet to enable interrupts. */
void interrupt_repeat(struct board *board, unsigned vector) {
  struct requests *requests = &board->requests;
  if (!requests->level[vector] || board->machine->unmasked_at == NEVER)
    return;
  if (requests->pending[vector])
    requests->repeats[vector]++;
  else
    lose_requests(board, vector, 1, "the handler cleared its flag");
}

void interrupt_raise_pending(struct board *board) {
  for (unsigned i = 0; i < G_N_ELEMENTS(vectors_by_priority); i++)
    if (board->requests.pending[vectors_by_priority[i]])
      raise_level(board, board->requests.level[vectors_by_priority[i]]);
}

static unsigned best_pending(const struct requests *requests, unsigned level) {
  for (unsigned i = 0; i < G_N_ELEMENTS(vectors_by_priority); i++)
    if (requests->pending[vectors_by_priority[i]] &&
        requests->level[vectors_by_priority[i]] == level)
      return vectors_by_priority[i];
  return PHANTOM_VECTOR;
}

void interrupt_acknowledge(struct board *board, unsigned level) {
  struct requests *requests = &board->requests;
  unsigned served = *board_register(board, ADDRESS_PIVR) = best_pending(requests, level);
  requests->pending[served] = false;
  requests->served_at[served] = board->machine->instructions;
  if (requests->repeats[served])
    lose_requests(board, served, requests->repeats[served], "the interrupt was taken");
  unsigned next = best_pending(requests, level);
  if (next == PHANTOM_VECTOR)
    return;
  uint64_t *raised_at = &board->machine->raised_at[level - 1];
  uint64_t waits_since = MAX(*raised_at, requests->since[next]);
  raise_level(board, level);
  *raised_at = waits_since; /* its latency includes the time behind the other */
}

static const struct register_row registers[] = {
    {{"PIVR"}, 0, PHANTOM_VECTOR, 0, 0},
    END_OF_REGISTERS,
};

const struct peripheral_type expansion_type = {
    .name = "pie",
    .base = ADDRESS_PIVR,
    .registers = registers,
};
