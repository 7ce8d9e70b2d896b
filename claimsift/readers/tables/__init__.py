"""Tables of any format: their headers, the way that they run, and the values in them."""
