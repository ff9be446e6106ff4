"""`wb.check`: measuring a spec's design targets."""
