/* Signal processing. dsp.c and dsp.asm both implement this, with the same results. */
#ifndef DSP_H
#define DSP_H

enum { CHANNELS = 16, POINTS = 16 };

/* One period of the mains. A sample is a quarter of an ADC step, from the middle of the range. */
struct period {
  int samples[CHANNELS][POINTS];
};

struct level {
  int sum;
  unsigned root; /* of the sum of squares about the mean: four times the RMS value */
};

/* Takes the ADC's results as one point of each channel. `first` is that of channel 0. */
void dsp_store(int *first);

/* For one task only. */
void dsp_levels(const struct period *period, struct level levels[CHANNELS]);

/* The sum of products over a period. */
long dsp_product(const int *x, const int *y);

#endif
