/* Takes LLVM's and lld's static constructors out of the program's start: see deferred_llvm.h. */
SECTIONS {
  .deferred_constructors : {
    sprout_deferred_begin = .;
    KEEP(*/libLLVM*.a:*(.init_array))
    KEEP(*/liblld*.a:*(.init_array))
    sprout_deferred_end = .;
  }
} INSERT AFTER .init_array;
