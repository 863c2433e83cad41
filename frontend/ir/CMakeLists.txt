sprout_component(ir LAYERS base abi)
