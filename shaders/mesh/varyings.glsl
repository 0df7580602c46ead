// What the last vertex stage passes to the fragment stage. VARYING is `out` or `in`.
VARYING vec3 world_position;
VARYING vec3 world_normal;
VARYING vec3 rest_position; // in world space, without the effects
VARYING vec2 surface_uv;
VARYING vec4 surface_tint;
flat VARYING vec2 surface_layer_and_frame;
flat VARYING int surface_instance, surface_part;
