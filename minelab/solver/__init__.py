"""What is certain and how likely."""
