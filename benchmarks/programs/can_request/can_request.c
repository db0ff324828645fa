/* CAN remote requests: filters received frames, stores the data ones, and queues the answers to
 * remote ones in the order of their priority. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0xAAE4388F;

enum { FRAMES = 96, MAX_BYTES = 8, QUEUE_SIZE = 6, OBJECTS = 8 };

struct frame {
  uint32_t id;
  unsigned length : 4, remote : 1, extended : 1;
  uint16_t data[MAX_BYTES];
};

struct filter {
  uint32_t id, mask;
  uint16_t extended, answers;
};

struct object {
  struct frame frame;
  uint16_t updates, requests;
};

static const struct filter filters[OBJECTS] = {
    {0x0C0, 0x7F0, 0, 1},           {0x120, 0x7FF, 0, 1},          {0x244, 0x7FC, 0, 0},
    {0x3E8, 0x7F8, 0, 1},           {0x7DF, 0x7FF, 0, 1},          {0x0CF00400, 0x03FFFF00, 1, 1},
    {0x18FEF100, 0x03FFFF00, 1, 1}, {0x18EA0000, 0x03FF0000, 1, 0}};

static struct frame received[FRAMES], sent[FRAMES], queue[QUEUE_SIZE];
static struct object objects[OBJECTS];
static int16_t queued, sent_count;
static uint16_t ignored, malformed, overruns;

static int find_object(const struct frame *frame) {
  for (int i = 0; i < OBJECTS; i++)
    if (filters[i].extended == frame->extended && !((frame->id ^ filters[i].id) & filters[i].mask))
      return i;
  return -1;
}

/* On the bus the lowest number wins, and a standard identifier lines up with the top bits. */
static uint32_t arbitration(const struct frame *frame) {
  return frame->extended ? frame->id << 1 | 1 : frame->id << 19;
}

static void enqueue(const struct frame *frame) {
  if (queued == QUEUE_SIZE) {
    overruns++;
    return;
  }
  int at = queued++;
  for (; at > 0 && arbitration(&queue[at - 1]) < arbitration(frame); at--)
    queue[at] = queue[at - 1];
  queue[at] = *frame;
}

static void store(struct object *object, const struct frame *frame) {
  object->frame.length = frame->length;
  for (unsigned i = 0; i < frame->length; i++)
    object->frame.data[i] = frame->data[i];
  object->updates++;
}

static void answer(struct object *object, const struct frame *request) {
  struct frame reply = object->frame;
  reply.id = request->id;
  reply.extended = request->extended;
  for (unsigned i = reply.length; i < request->length; i++)
    reply.data[i] = 0xFF;
  reply.length = request->length;
  object->requests++;
  enqueue(&reply);
}

static void receive(const struct frame *frame) {
  int number = find_object(frame);
  if (number < 0)
    ignored++;
  else if (frame->length > MAX_BYTES)
    malformed++;
  else if (!frame->remote)
    store(&objects[number], frame);
  else if (filters[number].answers)
    answer(&objects[number], frame);
}

void bench_run(void) {
  sent_count = 0;
  for (int i = 0; i < FRAMES; i++) {
    receive(&received[i]);
    if (i % 3 == 0 && queued)
      sent[sent_count++] = queue[--queued];
  }
}

void bench_prepare(void) {
  for (struct frame *frame = received; frame < received + FRAMES; frame++) {
    const struct filter *near = &filters[bench_random() % OBJECTS];
    frame->id = near->id ^ (bench_random() % 4 ? 0 : bench_random() % 512);
    frame->extended = near->extended;
    frame->remote = bench_random() >> 15;
    frame->length = bench_random() % 10;
    for (int i = 0; i < MAX_BYTES; i++)
      frame->data[i] = bench_random() & 0xFF;
  }
}

void bench_report(void) {
  for (int i = 0; i < sent_count; i++) {
    bench_digest_long(sent[i].id);
    bench_digest_all((const int16_t *)sent[i].data, sent[i].length);
  }
  for (int i = 0; i < OBJECTS; i++) {
    bench_digest(objects[i].updates);
    bench_digest(objects[i].requests);
  }
  bench_digest(ignored);
  bench_digest(malformed);
  bench_digest(overruns);
}
