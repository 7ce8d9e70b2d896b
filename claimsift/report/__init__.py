"""Views of finished reports: the terminal, the review page and the spreadsheet."""
