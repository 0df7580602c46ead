#pragma once

// The version of Lepida, which a save records.
extern const char lepida_release_name[];
