// The fragment stage of the colour pass and the shadow pass, which share all up to the cutout.

uniform sampler2D material_texture;
uniform vec4 material_color;
uniform float cutoff;

VARYINGS(in)

layout(location = 0) out vec4 pixel;

void main() {
  vec4 texel = bool(TEXTURED) ? texture(material_texture, surface_uv) : vec4(1.0);
  vec4 tint = bool(ADD_TINT) ? material_color + surface_tint : material_color * surface_tint;
  vec3 normal = world_normal * inversesqrt(max(dot(world_normal, world_normal), 1e-30));
  bool flips = bool(FLIP_BACKS) && !gl_FrontFacing;
  Surface s = Surface(texel * tint, surface_uv, flips ? -normal : normal, world_position);

#if FRAGMENT_HOOKS
  load_inputs(surface_record);
  shade_all(s);
  s.normal *= inversesqrt(max(dot(s.normal, s.normal), 1e-30));
#endif

#if CUTOUT
  if (s.color.a < cutoff) {
    discard;
  }
#endif

#if !SHADOW_PASS
  vec3 lit_at = bool(LIT_AT_REST) ? lit_position : s.position;
  vec3 color = bool(UNLIT) ? s.color.rgb : light_surface(s, lit_at);
  pixel = vec4(encode_color(clamp(color, 0.0, 1.0)), 1.0);
#endif
}
