// What the tests of the C API share. Each test gets a new context in `lep`, and fails if closing
// that leaves any memory in use.
#pragma once

#include <lepida.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

extern LepContext *lep;

// The allocation with this number, counting from now, fails. It counts down.
extern _Atomic long failing_allocation;

int open_context(void **state);
int close_context(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, open_context, close_context)

int run_parity_tests(void);
int run_option_tests(void);
int run_swarm_tests(void);
int run_drawing_tests(void);
int run_error_tests(void);

void expect(LepResult actual, LepResult expected, const char *words, const char *file, int line);
#define OK(call) expect(call, LEP_OK, NULL, __FILE__, __LINE__)
#define FAILS(call, code, words) expect(call, LEP_ERROR_##code, words, __FILE__, __LINE__)

LepHandle make(const char *type, const LepOption *options);
LepHandle add(LepHandle scene, const char *type, const LepOption *options);
LepValue get(LepHandle handle, const char *path);
double number(LepHandle handle, const char *path);
uint64_t hash_of(LepHandle scene);

// Adds a swarm of particles at rest, with ids from 1 at x = 0, 1, 2 and so on, that never die.
LepHandle add_row(LepHandle scene, int count);
