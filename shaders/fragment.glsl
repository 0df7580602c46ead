// The fragment stage of the colour pass and the shadow pass, which share all up to the cutout.

layout(location = 0) out vec4 pixel;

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
    float own = texture(material_texture, uv, SAMPLE_LEVEL_BIAS).a * surface_tint.a;
#else
    float own = alpha + dot(slope, offset);
#endif
    mask |= own < cutoff ? 0 : 1 << i;
  }
  return mask;
}

void main() {
  vec4 texel = bool(TEXTURED) ? texture(material_texture, surface_uv) : vec4(1.0);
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
#elif !SHADOW_PASS
#if SMALL
  vec3 color = s.color.rgb;
#else
  Light light = gather_light(s.normal, s.position, rest_position);
  vec3 color = s.color.rgb * light.diffuse + light.specular;
#endif
  pixel = vec4(encode_color(clamp(color, 0.0, 1.0)), 1.0);
#endif
}
