// The families are those of Robert Penner's easing equations. Each is given easing in; the other
// two forms are its reflections.
#include "animation/easing.h"

#include "base/kernel_math.h"

#define FORMS(family) "in_" family, "out_" family, "in_out_" family

const char *const lepida_interpolation_names[] = {
    "smooth",      "linear",      "step",           FORMS("quad"),   FORMS("cubic"), FORMS("sine"),
    FORMS("expo"), FORMS("back"), FORMS("elastic"), FORMS("bounce"), NULL,
};

static double quad(double s) {
  return s * s;
}

static double cubic(double s) {
  return s * s * s;
}

static double sine(double s) {
  return 1 - lepida_cosine(s / 4);
}

// Ten doublings, shifted to start from exactly 0.
static double expo(double s) {
  return (lepida_exp(6.931471805599453 * s) - 1) / 1023;
}

// Pulls back by a tenth first.
static double back(double s) {
  const double pull = 1.70158;
  return s * s * ((pull + 1) * s - pull);
}

static double elastic(double s) {
  return expo(s) * lepida_cosine((1 - s) / 0.3);
}

// Read backwards, this is a dropped ball whose every bounce is half as long as the one before.
static double bounce(double s) {
  double since_apex = (1 - s) * 2.75;
  double half_flight = 1;
  while (since_apex > half_flight && half_flight > 0.125) {
    since_apex -= half_flight * 1.5;
    half_flight /= 2;
  }
  return half_flight * half_flight - since_apex * since_apex;
}

double lepida_ease(int interpolation, double s) {
  static double (*const families[])(double) = {quad, cubic, sine, expo, back, elastic, bounce};
  if (interpolation < LEPIDA_FIRST_EASING) {
    return interpolation == LEPIDA_INTERPOLATION_STEP ? 0 : s;
  }
  double (*const ease_in)(double) = families[(interpolation - LEPIDA_FIRST_EASING) / 3];
  switch ((interpolation - LEPIDA_FIRST_EASING) % 3) {
  case 0:
    return ease_in(s);
  case 1:
    return 1 - ease_in(1 - s);
  default:
    return s < 0.5 ? ease_in(2 * s) / 2 : 1 - ease_in(2 - 2 * s) / 2;
  }
}
