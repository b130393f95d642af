dtplan_module(schedule USES model)

# Unoptimised, the simulator would take most of the time of the tests under a sanitizer.
if(DTPLAN_SANITIZERS)
  target_compile_options(dtplan_schedule PRIVATE -O1)
  set_target_properties(dtplan_schedule PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
