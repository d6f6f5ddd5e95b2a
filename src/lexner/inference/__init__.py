"""From a checkpoint to entities."""
