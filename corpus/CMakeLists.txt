# add_corpus_test(NAME ARGUMENT...) runs difftest on this folder.
function(add_corpus_test name)
  add_test(NAME ${name} COMMAND difftest ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SPROUT_VERIFY=1 RUN_SERIAL ON)
endfunction()

add_corpus_test(corpus corpus examples/dijkstra.spr)
# The plain interpreter copies where the others move, so it is quadratic on the cases in scale/.
add_corpus_test(corpus_on_checked_heap corpus --exclude scale/* --checked-heap
  --engines plain,interp,O3,shared)
add_corpus_test(parallel_with_every_task_split corpus/parallel --engines threads)
add_corpus_test(parallel_on_checked_heap corpus/parallel --engines threads --checked-heap)
add_corpus_test(scale_with_shared_generics corpus/scale --engines shared)
add_corpus_test(programs_in_parts corpus/programs corpus/parallel --engines parts)
