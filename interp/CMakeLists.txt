sprout_component(interp LINKS sprout_frontend sprout_runtime)

# The tests count allocations here.
target_link_options(interp_tests PRIVATE -Wl,--wrap=sprout_refill)
