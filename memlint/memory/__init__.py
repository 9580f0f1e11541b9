"""One parsed document: its header, words, links, code and secrets."""
