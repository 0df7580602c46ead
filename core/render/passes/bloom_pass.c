#include "render/passes/pass.h"

static bool has_bloom(const LepidaPassContext *context) {
  return context->frame->post.bloom > 0 && lepida_frame_is_last_subframe(context->frame);
}

const LepidaPass lepida_bloom_pass = {has_bloom};
