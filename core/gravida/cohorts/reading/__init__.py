"""The steps of reading a file: its bytes, its layout, its columns, its cells."""
