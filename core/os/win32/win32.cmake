# Windows, through mingw-w64. scripts/build-windows builds the libraries first, and then this.
add_core_sources(os/win32/*.c platform/wgl/*.c platform/glfw/*.c platform/line_editor/console.c
                 platform/line_editor/ctrl_c.c platform/line_editor/history.c)
target_compile_definitions(core PRIVATE LEPIDA_GLFW_FILE="lepida-glfw.dll")
find_library(MATH_LIBRARY musl_math REQUIRED)
target_link_libraries(core PRIVATE opengl32 ${MATH_LIBRARY})
set_source_files_properties(core/formats/image/png.c PROPERTIES COMPILE_DEFINITIONS SPNG_STATIC)
set(system_targets scripts/packaging/windows/programs/programs.cmake)
option(LEPIDA_HELPERS "Build the programs that read FBX, Draco and OpenEXR" ON)
set(has_helpers ${LEPIDA_HELPERS})
