"""The grammars, their tables, and the parser that runs them."""
