find_package(Threads REQUIRED)

sprout_component(host LAYERS base abi LINKS Threads::Threads)
