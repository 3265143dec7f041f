"""A small seeded renderer of boards, with exact answers. It shares no geometry with the product."""
