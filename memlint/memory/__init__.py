"""What a memory is: layouts, front matter and Markdown."""
