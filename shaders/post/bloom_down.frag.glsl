// Halves a level of bloom. Beyond the edges there is no light, and alpha tells how much of a texel's
// filter lay inside the image. Repeating the edge instead would make a spark flash as it crossed.
uniform sampler2D finer;
flat in vec4 source_size; // of `finer`, and its inverse

const bool IS_FIRST = VARIANT == 1;

layout(location = 0) out vec4 pixel;

vec4 tap(vec2 offset) {
  vec2 position = 2.0 * gl_FragCoord.xy + offset;
  vec2 inside = clamp(min(position, source_size.xy - position) + 0.5, 0.0, 1.0);
  vec4 color = textureLod(finer, position * source_size.zw, 0.0);
  return vec4(color.rgb, IS_FIRST ? 1.0 : color.a) * (inside.x * inside.y);
}

// Each bilinear tap reads two texels of the binomial filter 1 5 10 10 5 1.
const float OUTER_OFFSET = 1.5 + 1.0 / 6.0, OUTER = 6.0 / 32.0, INNER = 20.0 / 32.0;

vec4 row(float y) {
  return OUTER * (tap(vec2(-OUTER_OFFSET, y)) + tap(vec2(OUTER_OFFSET, y))) +
         INNER * tap(vec2(0.0, y));
}

void main() {
  if (IS_FIRST) { // the largest level has the cheaper filter 1 3 3 1
    const vec2 D = vec2(-0.75, 0.75);
    pixel = 0.25 * (tap(D.xx) + tap(D.xy) + tap(D.yx) + tap(D.yy));
  } else {
    pixel = OUTER * (row(-OUTER_OFFSET) + row(OUTER_OFFSET)) + INNER * row(0.0);
  }
}
