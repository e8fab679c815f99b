"""From a file of any format to a grid of text, and the table's place in it."""
