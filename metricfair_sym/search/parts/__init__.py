"""Claims that are made of smaller ones: splitting them, and changing their variables."""
