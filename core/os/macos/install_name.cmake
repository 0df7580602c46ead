# A program that links the installed library through pkg-config has no run path to find it by.
if(TARGET library)
  set_target_properties(library PROPERTIES
    INSTALL_NAME_DIR $<INSTALL_PREFIX>/${LEPIDA_LIBRARY_DIRECTORY})
endif()
