"""General English: sentences, words, values and units. Nothing here knows any field's subject matter."""
