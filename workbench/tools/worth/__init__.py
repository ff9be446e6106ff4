"""`wb.worth`: adding to a table's rows, playing the variants, and setting worth against cost."""
