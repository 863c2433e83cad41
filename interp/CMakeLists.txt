find_library(FFI_ARCHIVE libffi.a REQUIRED)

sprout_component(interp LINKS sprout_frontend sprout_runtime ${FFI_ARCHIVE})

# The tests count allocations here.
target_link_options(interp_tests PRIVATE -Wl,--wrap=sprout_refill)
