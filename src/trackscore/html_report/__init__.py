"""The HTML report. Python works out every number; the page only draws them."""
