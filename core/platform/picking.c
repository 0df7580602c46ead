#include "platform/picking.h"

#include "platform/scene_bounds.h"

// Lasts for one pick, which switches contexts at most once.
typedef struct Driver {
  LepidaDeformer deformer; // first, so that it leads back to the driver
  LepidaEngine *engine;
  LepidaDisplay *current; // NULL until a vertex is to be deformed
} Driver;

static bool open_display(LepidaEngine *engine, LepidaError *error) {
  LepidaRecord *display = lepida_measuring_display(error);
  if (!display || !lepida_display_open((LepidaDisplay *)display, error)) {
    lepida_release(display);
    return lepida_fail_prefixed(error, "the swarm's custom vertex effect needs GL to run: ");
  }
  engine->pick_display = display;
  return true;
}

static bool make_current(Driver *driver, LepidaError *error) {
  LepidaDisplay *display = (LepidaDisplay *)driver->engine->pick_display;
  if (!driver->current && lepida_display_make_current(display, error)) {
    driver->current = display;
  }
  return driver->current != NULL;
}

// The display is opened even if the ray passes no particle, so that every ray fails without GL.
static bool prepare(LepidaDeformer *self, LepidaDeformedMesh *mesh, LepidaError *error) {
  Driver *driver = (Driver *)self;
  LepidaEngine *engine = driver->engine;
  if (!engine->pick_display && !open_display(engine, error)) {
    return false;
  }
  return mesh->renderable.is_bounded ||
         (make_current(driver, error) &&
          lepida_renderer_measure_mesh(driver->current->renderer, mesh, engine->workers, error));
}

static bool deform(LepidaDeformer *self, const LepidaDeformedMesh *mesh, size_t row,
                   LepidaDeformedVertex *vertices, LepidaError *error) {
  Driver *driver = (Driver *)self;
  return make_current(driver, error) &&
         lepida_renderer_deform(driver->current->renderer, mesh, row, vertices,
                                driver->engine->workers, error);
}

static bool finish(const Driver *driver, bool ok) {
  if (driver->current) {
    lepida_display_restore_context(driver->current);
  }
  return ok;
}

bool lepida_engine_pick(LepidaEngine *engine, LepidaSwarm *swarm, LepidaRay ray,
                        const LepidaCameraState *camera, LepidaMatch *match, LepidaError *error) {
  Driver driver = {{prepare, deform}, engine};
  return finish(&driver, lepida_swarm_pick_ray(swarm, ray, camera, &driver.deformer,
                                               engine->workers, match, error));
}

bool lepida_engine_pick_object(LepidaEngine *engine, const LepidaScene *scene,
                               const LepidaRecord *object, LepidaRay ray, LepidaMatch *match,
                               LepidaError *error) {
  Driver driver = {{prepare, deform}, engine};
  return finish(&driver,
                lepida_object_pick_ray(scene, object, ray, &driver.deformer, match, error));
}
