"""`wb.studio`: plots, the board and the editor on one screen."""
