// The parts of a butterfly's model: see LepidaPart in core/assets/mesh/mesh.h.
const int PART_WHOLE = 0, PART_FOREWING = 1, PART_HINDWING = 2;
const int PART_SCALES = 3, PART_FUR = 4, PART_EYE = 5, PART_CUTICLE = 6, PART_LEG = 7;
const int PART_PROBOSCIS = 8;

// The part that the vertex or the fragment belongs to.
int mesh_part = PART_WHOLE;

// The body has only its vertex colours, and none of the material's textures.
bool is_body() {
  return BUTTERFLY && mesh_part >= PART_SCALES;
}

float body_roughness() {
  return mesh_part == PART_EYE ? 0.4 : mesh_part > PART_EYE ? 0.6 : 0.75;
}

// Returns the translucency of the part, given the material's.
float part_translucency(float of_material) {
  return !is_body() ? of_material : mesh_part == PART_FUR ? 1.0 : 0.0;
}
