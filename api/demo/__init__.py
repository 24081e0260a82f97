"""A page on which a classical and a deep method run side by side. It needs the ``demo`` extra."""
