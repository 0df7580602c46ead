// Draws the gradient.
#include "post/sky_background"

void main() {
  write_sky(gradient_color(view_direction()));
}
