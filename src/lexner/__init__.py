"""Named entity recognition for Chinese medical records."""
