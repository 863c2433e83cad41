sprout_component(syntax LAYERS base)
