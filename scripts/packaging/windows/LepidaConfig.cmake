# Defines Lepida::lepida, for MSVC, clang and MinGW alike.
if(NOT TARGET Lepida::lepida)
  get_filename_component(Lepida_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(Lepida::lepida SHARED IMPORTED)
  set_target_properties(Lepida::lepida PROPERTIES
    IMPORTED_LOCATION "${Lepida_PREFIX}/liblepida.dll"
    IMPORTED_IMPLIB "${Lepida_PREFIX}/lib/lepida.lib"
    INTERFACE_INCLUDE_DIRECTORIES "${Lepida_PREFIX}/include")
endif()
