"""Labels, taxonomies and similarity measures."""
