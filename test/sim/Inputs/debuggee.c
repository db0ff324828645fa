/* A program for the debugger's tests, which name its lines by their numbers. */
enum state { OFF, ON, TRIPPED };

struct channel {
  int samples[3];
  long sum;
  float gain;
  unsigned alarm : 1;
  int trend : 3;
  enum state state;
  const char *name;
};

struct channel channels[2] = {{{1, 2, 3}, 70000, 1.5F, 1, -2, ON, "mains"}};
int (*hook)(int);
static unsigned counter;

static int factorial(int n) {
  if (n <= 1)
    return 1;
  int below = factorial(n - 1);
  return n * below;
}

long total(struct channel *channel, long start) {
  long sum = start;
  for (int i = 0; i < 3; i++) {
    int sample = channel->samples[i];
    sum += sample;
  }
  return sum;
}

int main(void) {
  hook = factorial;
  channels[1].sum = total(&channels[0], 100000);
  counter = hook(4);
  channels[1].state = TRIPPED;
  return counter - 20;
}
