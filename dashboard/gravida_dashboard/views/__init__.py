"""One module a page. Views arrange and never compute."""
