// The sky, behind everything.

layout(location = 0) out vec4 pixel;

void main() {
  vec2 from_middle = gl_FragCoord.xy - vec2(frame.rightward.w, frame.upward.w);
  vec3 ray = mat2x3(frame.rightward.xyz, frame.upward.xyz) * from_middle - frame.backward.xyz;
  // Up to half a level either way hides the bands of so slow a gradient.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  pixel = vec4(encode_color(min(sky_color(normalize(ray)), 1.0)) + dither / 255.0, 1.0);
}
