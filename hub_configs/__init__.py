"""Training presets and the model card template."""
