"""Pictures. A family describes a `Scene`; the writers here turn it into text, SVG, PNG, GIF or PDF."""
