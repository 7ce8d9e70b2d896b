"""Comparing a claim's detail with rows and sentences in code, before any model reads them."""
