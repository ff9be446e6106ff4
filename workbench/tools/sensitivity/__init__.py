"""`wb.sensitivity`: which parameters matter most."""
