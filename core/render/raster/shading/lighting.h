// Mirrors shaders/include/lighting.glsl.
#pragma once

#include "render/raster/shading/atmosphere.h"
#include "render/raster/shading/pbr.h"
#include "render/raster/shading/shadows.h"

typedef struct Receiver {
  const Material *material;
  Vectors normal, to_eye;
  Floats facing;
  Light sum;
  Gloss gloss[3];
  Color behind;
} Receiver;

// The sum of all lights, and the part of it that is ambient or from the sky.
typedef struct Lighting {
  Light sum, ambient_part;
} Lighting;

LEPIDA_INLINE void add_light(const Uniforms *u, Receiver *at, Vectors to_light, const float *color,
                             const float *specular, Floats strength, float size) {
  const LepidaFeatures *features = u->features;
  const Floats facing = dot_vectors(at->normal, to_light);
  const Floats transmitted = -facing * u->material->translucency;
  const Floats diffuse = features->PBR ? at_least(facing, 0) : max_floats(facing, transmitted);
  Color light;
  FOR_CHANNELS(c) {
    light.of[c] = color[c] * strength;
    at->sum.diffuse.of[c] += light.of[c] * diffuse;
  }
  if (features->PHONG) {
    const Floats alignment = dot_vectors(mirror(to_light, at->normal), at->to_eye);
    const Floats highlight = strength * pow_floats(alignment, u->material->shininess);
    FOR_CHANNELS(c) {
      at->sum.specular.of[c] += specular[c] * highlight;
    }
  }
  if (features->PBR) {
    const Floats alpha = square(at->material->roughness);
    const Floats alpha_squared = at_most(square(alpha) + 0.25F * size * size, 1);
    add_highlight(at->gloss, at->normal, at->to_eye, at->facing, alpha_squared, to_light, light);
    FOR_CHANNELS(c) {
      at->behind.of[c] += light.of[c] * at_least(transmitted, 0);
    }
  }
}

LEPIDA_INLINE void add_lights(const Uniforms *u, Receiver *at, Vectors position,
                              const Sunlight *sunlight) {
  const float translucency = u->material->translucency;
  for (int i = 0; i < u->features->SUNS; i++) {
    const SunUniforms *sun = &u->frame->suns[i];
    const Vectors to_light = broadcast_vector(sun->to_light.raw);
    add_light(u, at, to_light, sun->color.raw, sun->specular.raw, sunlight->direct[i],
              sun->to_light.w);
    if (is_layered(u->features)) {
      const Floats from_behind = at_least(-dot_vectors(at->normal, to_light), 0);
      FOR_CHANNELS(c) {
        const Floats layer = translucency * clamp_floats(at->material->base.of[c], 0, 1);
        at->sum.diffuse.of[c] +=
            sun->color.raw[c] * layer * (sunlight->layered[i] * from_behind * translucency);
      }
    }
  }
  for (int i = 0; i < u->features->POINT_LIGHTS; i++) {
    const PointLightUniforms *point = &u->frame->point_lights[i];
    const Vectors offset = subtract_vectors(broadcast_vector(point->position.raw), position);
    const Floats range = at_least(length(offset), 1e-20F);
    const Floats t = at_most(range * point->inverse_range, 1);
    if (lane_bits(t < 1)) {
      add_light(u, at, scale_vectors(offset, 1 / range), point->color.raw, point->specular.raw,
                square(1 - square(t)), 0);
    }
  }
}

LEPIDA_INLINE void finish_pbr(const Uniforms *u, const Receiver *at, Lighting *lighting) {
  const Material *material = at->material;
  const float translucency = u->material->translucency;
  const Floats share = material->occlusion * (1 / (1 + translucency));
  const Color front_sky = ambient_light(u, at->normal);
  const Color back_sky =
      u->features->TRANSLUCENT ? ambient_light(u, flip_if(ints_of(-1), at->normal)) : grey(0);
  const Floats alpha = square(material->roughness);
  const Floats smoothness = at_least(1 - alpha, 0);
  const Vectors direction = add_vectors(
      at->normal, scale_vectors(subtract_vectors(mirror(at->to_eye, at->normal), at->normal),
                                smoothness * (sqrt_floats(smoothness) + alpha)));
  const Color sky = reflected_light(u, normalize_or_zero(direction), material->roughness);
  const Gloss albedo = lobe_albedo(at->facing, material->roughness);
  Film film;
  const Film *coating = NULL;
  if (u->features->IRIDESCENT) {
    film = film_at(u, at_least(at->facing, 0.1F));
    coating = &film;
  }
  FOR_CHANNELS(c) {
    const Floats front = share * front_sky.of[c];
    const Floats behind = share * translucency * back_sky.of[c];
    const Floats reflected = material->occlusion * sky.of[c];
    const Gloss of_sky = {reflected * albedo.scaled, reflected * albedo.bias};
    const Gloss gloss = {at->gloss[c].scaled + of_sky.scaled, at->gloss[c].bias + of_sky.bias};
    const Layers layers = layers_of(u, material, c, coating, albedo);
    respond(&layers, front, behind, of_sky, c, &lighting->ambient_part);
    respond(&layers, at->sum.diffuse.of[c] + front, at->behind.of[c] + behind, gloss, c,
            &lighting->sum);
    lighting->sum.specular.of[c] += layers.behind_metal * at->behind.of[c];
  }
}

LEPIDA_INLINE void finish_lambert_or_phong(const Uniforms *u, const Receiver *at,
                                           Lighting *lighting) {
  const LepidaMaterialUniforms *uniforms = u->material;
  const bool has_own_ambient = u->features->OWN_AMBIENT;
  const Color sky = ambient_light(u, at->normal);
  const Color reflected =
      u->features->PHONG && u->features->ENVIRONMENT
          ? phong_sky_light(u, mirror(at->to_eye, at->normal), uniforms->shininess)
          : grey(0);
  FOR_CHANNELS(c) {
    const Floats ambient = at->material->occlusion * sky.of[c];
    const Floats diffuse = has_own_ambient ? floats_of(0) : ambient;
    const Floats specular = (has_own_ambient ? uniforms->ambient.raw[c] * ambient : floats_of(0)) +
                            at->material->occlusion * reflected.of[c] * uniforms->specular.raw[c];
    lighting->ambient_part.diffuse.of[c] = diffuse;
    lighting->ambient_part.specular.of[c] = specular;
    lighting->sum.diffuse.of[c] = at->sum.diffuse.of[c] + diffuse;
    lighting->sum.specular.of[c] = at->sum.specular.of[c] * uniforms->specular.raw[c] + specular;
  }
}

LEPIDA_INLINE void sum_lights(const Uniforms *u, Material *material, Vectors normal,
                              Vectors position, const Sunlight *sunlight, Lighting *lighting) {
  Receiver at = {material, normal};
  if (u->features->PBR || u->features->PHONG) {
    at.to_eye = normalize_or_zero(towards_eye(u->frame, position));
  }
  if (u->features->PBR) {
    const Floats facing = dot_vectors(normal, at.to_eye);
    at.to_eye = subtract_vectors(at.to_eye, scale_vectors(normal, 2 * at_most(facing, 0)));
    at.facing = clamp_floats(abs_floats(facing), 1e-3F, 1);
    material->roughness = at_least(material->roughness, MIN_ROUGHNESS);
  }
  add_lights(u, &at, position, sunlight);
  if (u->features->PBR) {
    finish_pbr(u, &at, lighting);
  } else {
    finish_lambert_or_phong(u, &at, lighting);
  }
}
