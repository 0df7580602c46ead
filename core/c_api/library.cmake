# liblepida: the C API of core/include/lepida.h, on the same core as the Lua module.
file(GLOB c_api_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(c_api OBJECT ${c_api_sources})
target_compile_definitions(c_api PRIVATE LEPIDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(c_api PUBLIC core)

add_library(library SHARED)
target_link_libraries(library PRIVATE c_api)
# Raise SOVERSION with any change to the header that breaks a program that is already built.
set_target_properties(library PROPERTIES OUTPUT_NAME lepida EXPORT_NAME lepida
  VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
target_link_options(library PRIVATE ${library_link_options})
foreach(helper ${helpers})
  add_dependencies(library ${helper})
endforeach()
