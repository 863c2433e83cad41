sprout_component(passes LAYERS ir)
