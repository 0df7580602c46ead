#include "assets/butterfly/butterfly.h"

#include "assets/butterfly/painter.h"
#include "assets/butterfly/surface.h"

enum { MIN_SIZE = 16, MAX_SIZE = 4096 };

enum { MONARCH, BLUE_MORPHO, SWALLOWTAIL, CABBAGE_WHITE };

const char *const lepida_butterfly_species_names[] = {[MONARCH] = "monarch",
                                                      [BLUE_MORPHO] = "blue_morpho",
                                                      [SWALLOWTAIL] = "swallowtail",
                                                      [CABBAGE_WHITE] = "cabbage_white",
                                                      NULL};
static const LepidaSpecies *const SPECIES[] = {[MONARCH] = &lepida_monarch,
                                               [BLUE_MORPHO] = &lepida_blue_morpho,
                                               [SWALLOWTAIL] = &lepida_swallowtail,
                                               [CABBAGE_WHITE] = &lepida_cabbage_white};
_Static_assert(LEPIDA_COUNT(SPECIES) + 1 == LEPIDA_COUNT(lepida_butterfly_species_names),
               "every species has a name");

const char *const lepida_butterfly_map_names[] = {[LEPIDA_BUTTERFLY_FLAT] = "flat",
                                                  [LEPIDA_BUTTERFLY_COLOR] = "color",
                                                  [LEPIDA_BUTTERFLY_UNDERSIDE] = "underside",
                                                  [LEPIDA_BUTTERFLY_NORMAL] = "normal",
                                                  [LEPIDA_BUTTERFLY_METALLIC_ROUGHNESS] =
                                                      "metallic_roughness",
                                                  [LEPIDA_BUTTERFLY_IRIDESCENCE] = "iridescence",
                                                  NULL};

const LepidaSpecies *lepida_butterfly_species(int index) {
  return SPECIES[index];
}

LepidaKnot lepida_butterfly_outline_at(int species, int64_t seed, bool is_forewing, float t) {
  const LepidaWing *wing = is_forewing ? SPECIES[species]->forewing : SPECIES[species]->hindwing;
  const LepidaWarp warp = lepida_butterfly_warp(seed);
  return lepida_warp_knot(&warp, lepida_spline_at(wing->outline, true, t * wing->outline.count));
}

static LepidaTexture *paint_flat(LepidaButterfly butterfly, LepidaError *error) {
  const LepidaSpecies *species = SPECIES[butterfly.species];
  const LepidaVariant variant = lepida_variant_from_seed(species, butterfly.seed);
  LepidaPainter painter;
  LepidaTexture *texture = NULL;
  if (lepida_painter_init(&painter, variant, butterfly.size, true, error)) {
    const LepidaWing *wings[] = {species->hindwing, species->forewing};
    for (size_t i = 0; i < LEPIDA_COUNT(wings); i++) {
      lepida_sdf2d_set_outline(&painter.wing, wings[i]->outline);
      lepida_paint_wing(&painter, wings[i]);
    }
    lepida_paint_markings(&painter, species->body);
    texture = lepida_canvas_resolve(&painter.canvas, error);
  }
  lepida_painter_free(&painter);
  return texture;
}

LepidaTexture *lepida_butterfly_paint(LepidaButterfly butterfly, LepidaError *error) {
  if (butterfly.size < MIN_SIZE || butterfly.size > MAX_SIZE) {
    lepida_error_set(error, "a butterfly's size must be %d to %d pixels, not %d", MIN_SIZE,
                     MAX_SIZE, butterfly.size);
    return NULL;
  }
  return butterfly.map == LEPIDA_BUTTERFLY_FLAT
             ? paint_flat(butterfly, error)
             : lepida_wing_surface_paint(SPECIES[butterfly.species], butterfly.seed, butterfly.size,
                                         butterfly.map, error);
}
