# `difftest fuzz --feedback` sets breakpoints on the toolchain's own code, and needs the address of
# each block: see difftest/feedback/block_coverage.h. The list changes no instruction and is never
# loaded. It is left out of unoptimised builds, which have several times as many blocks.

foreach(component base syntax ir passes sema frontend runtime interp codegen)
  target_compile_options(sprout_${component} PRIVATE $<$<CONFIG:Release>:-fbasic-block-address-map>)
endforeach()
