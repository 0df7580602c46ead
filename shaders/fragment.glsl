// The fragment stage of the colour pass and the shadow pass, which share all up to the cutout.

layout(location = 0) out vec4 pixel;

uniform ivec3 flipbook; // columns, rows, frames
uniform float soft_edge;
#if SAMPLES > 1
uniform sampler2DMS opaque_depths;
#else
uniform sampler2D opaque_depths;
#endif

// It keeps half a texel within the frame, or the filter would reach into the next.
vec4 read_frame(vec2 uv, int number, float bias) {
  vec2 grid = vec2(flipbook.xy);
  vec2 margin = min(0.5 * grid / vec2(textureSize(material_texture, 0).xy), 0.5);
  vec2 cell = vec2(number % flipbook.x, flipbook.y - 1 - number / flipbook.x);
  uv = (cell + clamp(uv, margin, 1.0 - margin)) / grid;
  return texture(material_texture, IN_LAYER(uv, surface_sheet.x), bias);
}

vec4 read_texture(vec2 uv, float bias) {
#if CROSSFADE
  int number = int(surface_sheet.y);
  return mix(read_frame(uv, number, bias), read_frame(uv, (number + 1) % flipbook.z, bias),
             fract(surface_sheet.y));
#elif FLIPBOOK
  return read_frame(uv, int(surface_sheet.y), bias);
#else
  return texture(material_texture, IN_LAYER(uv, surface_sheet.x), bias);
#endif
}

// How far in front of the lens a value of the depth buffer is.
float distance_at(float depth) {
  float near = frame.depths.x;
  float far = frame.depths.y;
  return frame.backward.w > 0.0 ? mix(near, far, depth) : near * far / mix(far, near, depth);
}

// Multiplied by its alpha, for the veil.
vec4 blend(vec3 color, float alpha) {
  alpha = clamp(alpha, 0.0, 1.0);
#if SOFT_EDGE
  // The farthest sample counts, or a nearer thing's outline would fade the rest of the pixel.
  float depth = 0.0;
  for (int i = 0; i < SAMPLES; i++) {
    depth = max(depth, texelFetch(opaque_depths, ivec2(gl_FragCoord.xy), i).r);
  }
  float behind = distance_at(depth);
  alpha *= smoothstep(0.0, max(soft_edge, 1e-6), behind - distance_at(gl_FragCoord.z));
#endif
#if TRAIL_POINTS && !TEXTURED
  alpha *= 1.0 - smoothstep(0.0, 0.5, abs(surface_uv.x - 0.5));
#endif
  return vec4(clamp(color, 0.0, 1000.0) * alpha, bool(ADDITIVE) ? 0.0 : alpha);
}

// The samples of the pixel at which alpha passes the cutoff. This smooths the edge of a cutout like
// that of a triangle, without shading each sample. The texture is read at each; what a hook makes
// of alpha is known only at the pixel's middle, so then its slope must serve.
int samples_inside(float alpha) {
  vec2 slope = vec2(dFdx(alpha), dFdy(alpha));
  mat2 uv_per_pixel = mat2(dFdx(surface_uv), dFdy(surface_uv));
  int mask = 0;
  for (int i = 0; i < SAMPLES; i++) {
    vec2 offset = frame.samples[i].xy;
#if TEXTURED && !FRAGMENT_HOOKS
    vec2 uv = surface_uv + uv_per_pixel * offset;
    float own = read_texture(uv, SAMPLE_LEVEL_BIAS).a * surface_tint.a;
#else
    float own = alpha + dot(slope, offset);
#endif
    mask |= own < cutoff ? 0 : 1 << i;
  }
  return mask;
}

void main() {
  vec4 texel = bool(TEXTURED) ? read_texture(surface_uv, 0.0) : vec4(1.0);
  vec3 normal = world_normal * inversesqrt(max(dot(world_normal, world_normal), 1e-30));
  bool flips = bool(FLIP_BACKS) && !gl_FrontFacing;
  Surface s = Surface(texel * surface_tint, surface_uv, flips ? -normal : normal, world_position);

#if FRAGMENT_HOOKS
  load_inputs(surface_record);
  shade_all(s);
  s.normal *= inversesqrt(max(dot(s.normal, s.normal), 1e-30));
#endif

#if CUTOUT && SAMPLES > 1
  gl_SampleMask[0] = samples_inside(s.color.a);
#elif CUTOUT
  if (s.color.a < cutoff) {
    discard;
  }
#endif

#if LEVEL_COLORS
  // Lit from the eye and not by the scene, whose lights would change the hue.
  float facing = abs(dot(s.normal, normalize(towards_eye(s.position))));
  pixel = vec4(level_color * mix(0.6, 1.0, facing), 1.0);
#elif SHADOW_CATCHER
  float clarity = 1.0 - fog_before(world_position).a;
  pixel = blend(vec3(0.0), s.color.a * shade_at(s.normal, s.position) * clarity);
#elif !SHADOW_PASS
#if SMALL
  vec3 color = s.color.rgb;
#else
  Light light = gather_light(s.normal, s.position, rest_position);
  vec3 color = s.color.rgb * light.diffuse + light.specular;
#endif
#if FOG
  vec4 fog = fog_before(world_position);
  color = mix(color, bool(ADDITIVE) ? vec3(0.0) : fog.rgb, fog.a);
#endif
  pixel = bool(BLENDED) ? blend(color, s.color.a) : vec4(encode_color(clamp(color, 0.0, 1.0)), 1.0);
#endif
}
