"""Every shape that passes between Python, a page and a calling program, declared once.

`python -m scripts.generate_types` writes the same shapes to web/api/shapes.ts. A field's `Annotated` text
becomes its comment there.
"""
