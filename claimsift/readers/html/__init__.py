"""Web pages: what a visitor sees of one, and what it says about itself."""
