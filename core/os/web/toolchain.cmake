# Emscripten's compiler, system headers and linker. Sources go straight to Clang, with the flags that
# emcc would add, because starting emcc takes longer than compiling most of them.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN ON)

if(NOT DEFINED ENV{LEPIDA_EMCC_FLAGS})
  execute_process(COMMAND emcc --cflags OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  # Otherwise longjmp, and so every call that Lua protects, would go through JavaScript.
  string(REPLACE -enable-emscripten-sjlj "-wasm-enable-sjlj -mexception-handling" flags ${flags})
  set(ENV{LEPIDA_EMCC_FLAGS} ${flags}) # CMake reads this file several times
  execute_process(COMMAND emcc -v ERROR_VARIABLE text)
  string(REGEX MATCH "clang version ([0-9]+)" _ "${text}")
  set(ENV{LEPIDA_LLVM_VERSION} ${CMAKE_MATCH_1})
endif()
set(version $ENV{LEPIDA_LLVM_VERSION})
find_program(CMAKE_C_COMPILER clang-${version} REQUIRED)
find_program(CMAKE_CXX_COMPILER clang++-${version} REQUIRED)
find_program(CMAKE_AR llvm-ar-${version} REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib-${version} REQUIRED)

# Without the last two, converting a float to an integer would trap, and memcpy would be a loop.
set(features "-msimd128 -msign-ext -mnontrapping-fptoint -mbulk-memory")
# There is one thread, and the linker cannot place thread-local variables without shared memory.
set(CMAKE_C_FLAGS_INIT "$ENV{LEPIDA_EMCC_FLAGS} ${features} -D_Thread_local= -D__thread=")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fno-exceptions")
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release")
endforeach()
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_LINK_EXECUTABLE "em++ <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
