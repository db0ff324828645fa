/* The CAN controller, a frame at a time.
 *
 * In self-test mode it receives its own frames. Otherwise it is on a faultless bus whose other
 * nodes acknowledge everything and send the frames of the stimulus. Bit stuffing, errors and
 * automatic answers to remote frames are not modelled. */
#include "peripherals/peripheral.h"

enum { MDER, TCR, RCR, MCR, BCR2, BCR1, ESR, GSR, CEC, CAN_IFR, CAN_IMR, LAM_HIGH, LAM_LOW };
enum { MAILBOXES = 6, FIRST_SENDER = 2, RECEIVERS = 4, FIRST_MAILBOX = 0x100, MAILBOX_WORDS = 8 };
enum { ID_LOW, ID_HIGH, CONTROL, DATA = 4 };

/* Each is the bit of mailbox 0, which may itself have none; mailbox n has the one n higher. */
enum { ENABLED = 1 << 0, RECEIVES = 1 << 4 };                                            /* MDER */
enum { SENT = 1 << 10, ABORTED = 1 << 6, TO_SEND = 1 << 2 };                             /* TCR */
enum { REMOTE_PENDING = 1 << 12, LOST = 1 << 8, RECEIVED = 1 << 4, PROTECTED = 1 << 0 }; /* RCR */

enum { CONFIGURE = 1 << 12, POWER_DOWN = 1 << 11, LOW_BYTE_FIRST = 1 << 10, SELF_TEST = 1 << 6 };
enum { CONFIGURING = 1 << 4, POWERED_DOWN = 1 << 3, RECEIVING = 1 << 1, SENDING = 1 << 0 };
enum { MAILBOX_FLAGS = 0x3F00, ERROR_FLAGS = 0x007F, LOST_FLAG = 1 << 6, ABORT_FLAG = 1 << 5 };
enum { MAILBOX_LOW_PRIORITY = 1 << 15, ERROR_LOW_PRIORITY = 1 << 7 };
enum { EXTENDED = 1 << 15, USES_MASK = 1 << 14, REMOTE = 1 << 4, ID_HIGH_BITS = 13 };
enum { STANDARD_SHIFT = 18, MAILBOX_VECTOR = 0x40, ERROR_VECTOR = 0x41 };

#define MAILBOX_ROW(n, name, offset)                                                               \
  { {name}, FIRST_MAILBOX + (n)*MAILBOX_WORDS + (offset), 0, 0xFFFF, 0 }
#define MAILBOX_ROWS(n)                                                                            \
  MAILBOX_ROW(n, "MSGID" #n "L", ID_LOW), MAILBOX_ROW(n, "MSGID" #n "H", ID_HIGH),                 \
      MAILBOX_ROW(n, "MSGCTRL" #n, CONTROL), MAILBOX_ROW(n, "MBX" #n "A", DATA),                   \
      MAILBOX_ROW(n, "MBX" #n "B", DATA + 1), MAILBOX_ROW(n, "MBX" #n "C", DATA + 2),              \
      MAILBOX_ROW(n, "MBX" #n "D", DATA + 3)

static const struct register_row registers[] = {
    {{"MDER"}, MDER, 0, 0x00FF, 0},
    {{"TCR"}, TCR, 0, 0, 0xFF00},
    {{"RCR"}, RCR, 0, 0x000F, 0xF0F0},
    {{"MCR"}, MCR, CONFIGURE, 0x3FC3, 0},
    {{"BCR2"}, BCR2, 0, 0x00FF, 0},
    {{"BCR1"}, BCR1, 0, 0x07FF, 0},
    {{"ESR"}, ESR, 0, 0, 0},
    {{"GSR"}, GSR, 0, 0, 0},
    {{"CEC"}, CEC, 0, 0, 0},
    {{"CAN_IFR"}, CAN_IFR, 0, 0, ERROR_FLAGS},
    {{"CAN_IMR"}, CAN_IMR, 0, 0xBFFF, 0},
    {{"LAM0_H"}, LAM_HIGH, 0, 0x9FFF, 0},
    {{"LAM0_L"}, LAM_LOW, 0, 0xFFFF, 0},
    {{"LAM1_H"}, LAM_HIGH + 2, 0, 0x9FFF, 0},
    {{"LAM1_L"}, LAM_LOW + 2, 0, 0xFFFF, 0},
    MAILBOX_ROWS(0),
    MAILBOX_ROWS(1),
    MAILBOX_ROWS(2),
    MAILBOX_ROWS(3),
    MAILBOX_ROWS(4),
    MAILBOX_ROWS(5),
    END_OF_REGISTERS,
};

struct can {
  bool bus_is_busy;
  unsigned sender; /* a mailbox; 0 for another node */
  struct can_frame frame;
  uint64_t frame_end;
};

static uint16_t *mailbox(const struct peripheral *self, unsigned n) {
  return self->registers + FIRST_MAILBOX + n * MAILBOX_WORDS;
}

static bool is_receiver(const struct peripheral *self, unsigned n) {
  return n < FIRST_SENDER || (n < RECEIVERS && self->registers[MDER] & RECEIVES << n);
}

/* All 29 bits, of which a standard identifier has the top 11. */
static uint32_t identifier_bits(uint16_t high, uint16_t low) {
  return field(high, 0, ID_HIGH_BITS) << ISA_WORD_BITS | low;
}

static uint32_t identifier_bits_of(const struct can_frame *frame) {
  return frame->extended ? frame->identifier : frame->identifier << STANDARD_SHIFT;
}

/* Which byte of the mailbox, counting low halves first, holds byte `index` of a frame. */
static unsigned byte_position(const struct peripheral *self, unsigned index) {
  return self->registers[MCR] & LOW_BYTE_FIRST ? index ^ 1 : index ^ 2;
}

static struct can_frame frame_in(const struct peripheral *self, unsigned n) {
  const uint16_t *box = mailbox(self, n);
  struct can_frame frame = {.extended = box[ID_HIGH] & EXTENDED, .remote = box[CONTROL] & REMOTE};
  frame.identifier =
      identifier_bits(box[ID_HIGH], box[ID_LOW]) >> (frame.extended ? 0 : STANDARD_SHIFT);
  frame.size_bytes = MIN(field(box[CONTROL], 0, 4), CAN_MAX_BYTES);
  for (unsigned i = 0; i < frame.size_bytes; i++) {
    unsigned position = byte_position(self, i);
    frame.data[i] = box[DATA + position / 2] >> position % 2 * CHAR_BIT;
  }
  return frame;
}

static void store_frame(struct peripheral *self, unsigned n, const struct can_frame *frame) {
  uint16_t *box = mailbox(self, n);
  uint32_t bits = identifier_bits_of(frame);
  box[ID_HIGH] =
      (box[ID_HIGH] & USES_MASK) | (frame->extended ? EXTENDED : 0) | bits >> ISA_WORD_BITS;
  box[ID_LOW] = bits;
  box[CONTROL] = (frame->remote ? REMOTE : 0) | frame->size_bytes;
  for (unsigned i = 0; i < frame->size_bytes && !frame->remote; i++) {
    unsigned position = byte_position(self, i), shift = position % 2 * CHAR_BIT;
    uint16_t *word = &box[DATA + position / 2];
    *word = (*word & ~(UINT8_MAX << shift)) | frame->data[i] << shift;
  }
}

static bool accepts(const struct peripheral *self, unsigned n, const struct can_frame *frame) {
  const uint16_t *box = mailbox(self, n), *masks = self->registers + n / 2 * 2;
  bool masked = box[ID_HIGH] & USES_MASK;
  uint32_t ignored = masked ? identifier_bits(masks[LAM_HIGH], masks[LAM_LOW]) : 0;
  ignored |= frame->extended ? 0 : (1U << STANDARD_SHIFT) - 1;
  bool kind_fits =
      frame->extended == !!(box[ID_HIGH] & EXTENDED) || (masked && masks[LAM_HIGH] & EXTENDED);
  return self->registers[MDER] & ENABLED << n && is_receiver(self, n) && kind_fits &&
         !((identifier_bits(box[ID_HIGH], box[ID_LOW]) ^ identifier_bits_of(frame)) & ~ignored);
}

static void receive(struct peripheral *self, const struct can_frame *frame) {
  uint16_t *status = &self->registers[RCR];
  for (unsigned n = RECEIVERS; n-- > 0;) {
    bool full = *status & RECEIVED << n;
    if (!accepts(self, n, frame) || (full && *status & PROTECTED << n))
      continue;
    store_frame(self, n, frame);
    *status |= (RECEIVED | (full ? LOST : 0) | (frame->remote ? REMOTE_PENDING : 0)) << n;
    self->registers[CAN_IFR] |= full ? LOST_FLAG : 0;
    return;
  }
}

static void advance(struct peripheral *self, uint64_t now) {
  struct can *can = self->state;
  uint16_t *r = self->registers;
  if (!can->bus_is_busy || now < can->frame_end)
    return;
  can->bus_is_busy = false;
  if (can->sender)
    r[TCR] = (r[TCR] & ~(TO_SEND << can->sender)) | SENT << can->sender;
  if (!can->sender || r[MCR] & SELF_TEST)
    receive(self, &can->frame);
  else if (self->board->attachments.can_output)
    g_queue_push_tail(self->board->attachments.can_output,
                      g_memdup2(&can->frame, sizeof can->frame));
}

static void request_transmissions(struct peripheral *self, uint16_t written) {
  const struct can *can = self->state;
  uint16_t *r = self->registers;
  for (unsigned n = FIRST_SENDER; n < MAILBOXES; n++) {
    r[TCR] |= written & TO_SEND << n;
    bool is_under_way = can->bus_is_busy && can->sender == n;
    if (field(written, n - FIRST_SENDER, 1) && r[TCR] & TO_SEND << n && !is_under_way) {
      r[TCR] = (r[TCR] & ~(TO_SEND << n)) | ABORTED << n;
      r[CAN_IFR] |= ABORT_FLAG;
    }
  }
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  uint16_t *r = self->registers;
  if (offset == TCR)
    request_transmissions(self, written);
  if (offset == RCR)
    r[RCR] &= ~(field(written, 4, RECEIVERS) * LOST); /* cleared together with RECEIVED */
  if ((offset == TCR || offset == RCR) && old & ~r[offset])
    interrupt_request(self->board, MAILBOX_VECTOR, 0); /* so that another mailbox's is a new one */
  if ((offset == BCR1 || offset == BCR2) && !(r[MCR] & CONFIGURE)) {
    machine_warn(self->machine,
                 "the CAN bit timing can be changed only while bit 12 of MCR is set");
    r[offset] = old;
  }
}

static uint64_t frame_cycles(const struct peripheral *self, const struct can_frame *frame) {
  enum { STANDARD_FRAME_BITS = 47, EXTENDED_FRAME_BITS = 67 };
  const uint16_t *r = self->registers;
  unsigned quanta = 1 + (field(r[BCR1], 3, 4) + 1) + (field(r[BCR1], 0, 3) + 1);
  unsigned bits = (frame->extended ? EXTENDED_FRAME_BITS : STANDARD_FRAME_BITS) +
                  (frame->remote ? 0 : frame->size_bytes * CHAR_BIT);
  return (uint64_t)bits * quanta * (r[BCR2] + 1);
}

/* The highest mailbox goes first, and other nodes last. */
static bool choose_frame(struct peripheral *self) {
  struct can *can = self->state;
  const uint16_t *r = self->registers;
  for (can->sender = MAILBOXES - 1; can->sender >= FIRST_SENDER; can->sender--)
    if (r[TCR] & TO_SEND << can->sender && r[MDER] & ENABLED << can->sender) {
      can->frame = frame_in(self, can->sender);
      return true;
    }
  can->sender = 0;
  g_autofree struct can_frame *waiting =
      r[MCR] & SELF_TEST ? NULL : g_queue_pop_head(&self->board->can_input);
  if (waiting)
    can->frame = *waiting;
  return waiting != NULL;
}

static void request_interrupts(struct peripheral *self) {
  uint16_t *r = self->registers;
  unsigned done = field(r[RCR], 4, RECEIVERS) | field(r[TCR], 12, MAILBOXES - FIRST_SENDER)
                                                    << FIRST_SENDER;
  r[CAN_IFR] = (r[CAN_IFR] & ERROR_FLAGS) | done << CHAR_BIT;
  unsigned asking = r[CAN_IFR] & r[CAN_IMR];
  interrupt_request(self->board, MAILBOX_VECTOR,
                    !(asking & MAILBOX_FLAGS)           ? 0
                    : r[CAN_IMR] & MAILBOX_LOW_PRIORITY ? 5
                                                        : 1);
  interrupt_request(self->board, ERROR_VECTOR,
                    !(asking & ERROR_FLAGS)           ? 0
                    : r[CAN_IMR] & ERROR_LOW_PRIORITY ? 5
                                                      : 1);
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  struct can *can = self->state;
  uint16_t *r = self->registers;
  if (!can->bus_is_busy && self->clocked && !(r[MCR] & (CONFIGURE | POWER_DOWN)) &&
      choose_frame(self)) {
    can->bus_is_busy = true;
    can->frame_end = now + frame_cycles(self, &can->frame);
  }
  r[GSR] = (r[MCR] & CONFIGURE ? CONFIGURING : 0) | (r[MCR] & POWER_DOWN ? POWERED_DOWN : 0);
  if (can->bus_is_busy)
    r[GSR] = can->sender ? SENDING : RECEIVING;
  request_interrupts(self);
  return can->bus_is_busy ? can->frame_end : NEVER;
}

const struct peripheral_type can_type = {
    .name = "can",
    .base = 0x7100,
    .clock_bit = CLOCK_CAN,
    .registers = registers,
    .state_bytes = sizeof(struct can),
    .advance = advance,
    .was_written = was_written,
    .settle = settle,
};
