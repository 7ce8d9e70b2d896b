"""Reading documents into passages, and the store that keeps and searches them."""
