"""What the certificates of some results say, as data that any output can typeset."""
