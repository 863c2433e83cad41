find_library(FFI_ARCHIVE libffi.a REQUIRED)

sprout_component(interp LAYERS passes runtime LINKS ${FFI_ARCHIVE} TEST_LINKS sprout_frontend)

# The tests count allocations here.
target_link_options(interp_tests PRIVATE -Wl,--wrap=sprout_refill)
