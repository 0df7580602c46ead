# Copy this folder anywhere, and with Lepida installed: cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(Butterflies LANGUAGES C)

find_package(Lepida 0.1 REQUIRED)
find_package(SDL2 REQUIRED)

add_executable(butterflies main.c engine.c)
set_target_properties(butterflies PROPERTIES C_STANDARD 99)
target_link_libraries(butterflies PRIVATE Lepida::lepida SDL2::SDL2 m)
