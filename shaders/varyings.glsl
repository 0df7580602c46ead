// What the last vertex stage hands to the fragment stage. VARYING is `out` in the one and `in` in
// the other. The driver drops what is not read.

VARYING vec3 world_position;
VARYING vec3 world_normal;
VARYING vec3 rest_position; // in the world, without the effects
VARYING vec2 surface_uv;
VARYING vec4 surface_tint;
flat VARYING vec2 surface_sheet;
flat VARYING int surface_record;
