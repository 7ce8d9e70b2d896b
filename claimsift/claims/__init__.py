"""An answer becomes sentences, and each sentence's details become claims."""
