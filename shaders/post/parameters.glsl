// Relays a screen draw's uniforms from the vertex stage, for the reason that include/relay gives.
// A fragment shader declares those that it reads as `flat in vec4`.
struct Parameters {
  vec4 viewport, gain, grading, source_size, weights, lens, ramps, kernels, scale, placement;
};

uniform Parameters parameters;

flat out vec4 viewport, gain, grading, source_size, weights, lens, ramps, kernels, scale, placement;

void relay_parameters() {
  viewport = parameters.viewport;
  gain = parameters.gain;
  grading = parameters.grading;
  source_size = parameters.source_size;
  weights = parameters.weights;
  lens = parameters.lens;
  ramps = parameters.ramps;
  kernels = parameters.kernels;
  scale = parameters.scale;
  placement = parameters.placement;
}
