"""What a column holds, and the variables that Gravida knows."""
