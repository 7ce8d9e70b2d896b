"""Files of answers, and the other rows that commands take."""
