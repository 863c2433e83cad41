sprout_component(host LAYERS base abi)
