"""Where evidence comes from: the index, a row's own context, the web, or a user's retriever."""
