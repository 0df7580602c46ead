// The methods that find particles by position, and the camera's picking ray.
#include "platform/picking.h"
#include "properties/value_api.h"
#include "scene/api/query_api.h"
#include "scene/api/scene_api.h"
#include "types/types.h"

static vec3s check_vec3(lua_State *L, int index, const char *name) {
  return lepida_vec3(lepida_lua_check_value(L, index, &lepida_point_property, name).components);
}

static int push_match(lua_State *L, LepidaMatch match) {
  if (match.id == 0) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushinteger(L, (lua_Integer)match.id);
  lua_pushnumber(L, match.distance);
  return 2;
}

int lepida_lua_particles_within(lua_State *L) {
  LepidaSwarm *swarm = lepida_lua_check_synced_swarm(L);
  lua_settop(L, 3);
  const vec3s center = check_vec3(L, 2, "particles:within: the centre");
  const double radius =
      lepida_lua_check_number(L, 3, &lepida_radius_property, "particles:within: the radius");
  const uint64_t *ids;
  size_t count;
  LepidaError error;
  const bool ok =
      lepida_swarm_within(swarm, center, radius, lepida_lua_workers(L), &ids, &count, &error);
  lepida_lua_check_in(L, "particles:within", ok, &error);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushinteger(L, (lua_Integer)ids[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

int lepida_lua_particles_nearest(lua_State *L) {
  LepidaSwarm *swarm = lepida_lua_check_synced_swarm(L);
  const vec3s point = check_vec3(L, 2, "particles:nearest: the point");
  LepidaMatch match;
  LepidaError error;
  const bool ok = lepida_swarm_nearest(swarm, point, lepida_lua_workers(L), &match, &error);
  lepida_lua_check_in(L, "particles:nearest", ok, &error);
  return push_match(L, match);
}

int lepida_lua_particles_pick(lua_State *L) {
  LepidaSwarm *swarm = lepida_lua_check_synced_swarm(L);
  lua_settop(L, 4);
  LepidaRay ray;
  ray.origin = check_vec3(L, 2, "particles:pick: the origin");
  ray.direction = check_vec3(L, 3, "particles:pick: the direction");
  LepidaCameraState camera;
  const bool has_camera = !lua_isnil(L, 4);
  if (has_camera) {
    camera =
        lepida_camera_state(lepida_lua_check_resource(L, 4, "camera"), lepida_swarm_now(swarm));
  }
  LepidaMatch match;
  LepidaError error;
  const bool ok = lepida_engine_pick(lepida_lua_engine(L), swarm, ray, has_camera ? &camera : NULL,
                                     &match, &error);
  lepida_lua_check_in(L, "particles:pick", ok, &error);
  return push_match(L, match);
}

static int camera_ray(lua_State *L) {
  static const LepidaProperty number = {LEPIDA_IS_NUMBER(0)};
  const LepidaRecord *camera = lepida_lua_check_resource(L, 1, "camera");
  vec2s pixel;
  vec2s size;
  pixel.x = (float)lepida_lua_check_number(L, 2, &number, "camera:ray: x");
  pixel.y = (float)lepida_lua_check_number(L, 3, &number, "camera:ray: y");
  size.x = (float)lepida_lua_check_number(L, 4, &number, "camera:ray: the width");
  size.y = (float)lepida_lua_check_number(L, 5, &number, "camera:ray: the height");
  const bool has_time = !lua_isnoneornil(L, 6);
  const double time =
      has_time ? lepida_lua_check_number(L, 6, &lepida_time_property, "camera:ray: the time") : 0;
  LepidaRay ray;
  LepidaError error;
  const bool ok =
      lepida_camera_pixel_ray(camera, has_time ? &time : NULL, pixel, size, &ray, &error);
  lepida_lua_check_in(L, "camera:ray", ok, &error);
  lepida_lua_push_vec3(L, ray.origin);
  lepida_lua_push_vec3(L, ray.direction);
  return 2;
}

void lepida_lua_open_cameras(lua_State *L) {
  static const luaL_Reg methods[] = {{"ray", camera_ray}, {0}};
  static const LepidaClass class = {"camera", methods};
  lepida_lua_register_class(L, &class);
}
