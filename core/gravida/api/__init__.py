"""What `import gravida` offers: calls that take what a notebook has at hand, and results that display."""
