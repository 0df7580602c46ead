// What scripts see. Each `open` function registers one file's classes and functions.
#pragma once

#include "runtime/exports.h"

void lepida_lua_open_callbacks(lua_State *L);
void lepida_lua_open_cameras(lua_State *L);
void lepida_lua_open_collections(lua_State *L);
void lepida_lua_open_curves(lua_State *L);
void lepida_lua_open_describe(lua_State *L);
void lepida_lua_open_effects(lua_State *L);
void lepida_lua_open_meshes(lua_State *L);
void lepida_lua_open_models(lua_State *L);
void lepida_lua_open_particles(lua_State *L);
void lepida_lua_open_presets(lua_State *L);
void lepida_lua_open_random_values(lua_State *L);
void lepida_lua_open_records(lua_State *L);
void lepida_lua_open_renderers(lua_State *L);
void lepida_lua_open_resources(lua_State *L);
void lepida_lua_open_scenes(lua_State *L);
void lepida_lua_open_system(lua_State *L);
void lepida_lua_open_textures(lua_State *L);
void lepida_lua_open_vectors(lua_State *L);

// The methods that add a callback, and return its "cue" handle.
int lepida_lua_scene_save(lua_State *L);
int lepida_lua_scene_restore(lua_State *L);
int lepida_lua_scene_at(lua_State *L);
int lepida_lua_scene_on_step(lua_State *L);
int lepida_lua_particles_on_events(lua_State *L);

// The queries of a swarm.
int lepida_lua_particles_within(lua_State *L);
int lepida_lua_particles_nearest(lua_State *L);
int lepida_lua_particles_pick(lua_State *L);

// Raises unless the first argument is a swarm, and syncs it. That may run callbacks.
struct LepidaSwarm *lepida_lua_check_synced_swarm(lua_State *L);

// Raises unless the argument is a scene, and syncs it. That may run its callbacks.
struct LepidaScene *lepida_lua_check_synced_scene(lua_State *L, int index);

// Every assignment that a script makes goes through one of these two. Both raise on failure.
void lepida_lua_assign_field(lua_State *L, LepidaRecord *record, int property, int value_index);
void lepida_lua_store(lua_State *L, LepidaRecord *record, int property, LepidaValue value);

// Warns of each name in `custom`, which may be NULL, that none of the node's effects reads.
void lepida_lua_warn_unread(lua_State *L, const LepidaRecord *node, const LepidaList *custom);
