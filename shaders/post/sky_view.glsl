// What every pixel of a sky needs of the frame, relayed for the reason that include/relay gives.
#include "include/common"

#if FRAGMENT_STAGE
#define RELAYED flat in
#else
#define RELAYED flat out
#endif

RELAYED vec4 ray_per_x, ray_per_y; // w is the centre of the view
RELAYED vec4 central_ray;          // w is the angle that a pixel covers there, in radians
RELAYED vec4 sun_disc_place;       // its direction, and its radius in w
RELAYED vec3 sun_disc_light, sky_scale;
