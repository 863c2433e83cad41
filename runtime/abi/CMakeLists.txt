sprout_component(abi)
