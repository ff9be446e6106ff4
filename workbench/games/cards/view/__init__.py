"""The board and the cards as shapes. The shared live board shows them."""
